package sample

import (
	"bytes"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/math/fixed"
	xbidi "golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// em is the size at which all text is shaped. The shaper would round a real size up to a whole point.
const em = 1000

// goFonts cover most of Latin, Greek and Cyrillic. The key says whether the font is bold.
var goFonts = map[bool][]byte{false: goregular.TTF, true: gobold.TTF}

// families are tried before other installed fonts. Noto Looped Thai would else be chosen, whose tone marks land on the vowels.
var families = []string{"Noto Sans", "Noto Sans Thai", fontscan.SansSerif}

// typesetter breaks text into lines of glyphs. Hold its lock while using it or its glyphs.
type typesetter struct {
	sync.Mutex
	builtIn map[bool]*font.Face
	// installed is called only for text that the Go fonts lack, because it reads every font file.
	installed func() *fontscan.FontMap
	shaper    shaping.HarfbuzzShaper
}

var sharedTypesetter = sync.OnceValue(func() *typesetter { return newTypesetter(addInstalledFonts) })

func newTypesetter(addFonts func(*fontscan.FontMap)) *typesetter {
	t := &typesetter{builtIn: map[bool]*font.Face{}}
	for bold, file := range goFonts {
		t.builtIn[bold] = must(font.ParseTTF(bytes.NewReader(file)))
	}
	t.installed = sync.OnceValue(func() *fontscan.FontMap {
		fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
		for _, bold := range []bool{false, true} {
			fonts.AddFace(t.builtIn[bold], fontscan.Location{File: "go" + fontStyle[bold]}, t.builtIn[bold].Describe())
		}
		addFonts(fonts)
		return fonts
	})
	return t
}

// addInstalledFonts ignores a failure: the PDF then says which text has no font.
func addInstalledFonts(fonts *fontscan.FontMap) {
	if index, err := os.MkdirTemp("", "sample-fonts"); err == nil {
		defer os.RemoveAll(index)
		_ = fonts.UseSystemFonts(index)
	}
}

// line is one printed line, with its runs of glyphs from left to right.
type line struct {
	text  string
	runs  []shaping.Output
	width float64 // in ems
	// builtIn is set if the line is all in a Go font, and so needs no shaping to be printed.
	builtIn, rightToLeft bool
}

// The library ends a run only where the direction changes. An invisible mark after a
// number in right-to-left text keeps it apart from any left-to-right text that follows.
var rightToLeftNumber = regexp.MustCompile(`[\p{Arabic}\p{Hebrew}]\PL*\pN%?`)

const rightToLeftMark = "\u200f"

// lines wraps a paragraph to a width in ems.
func (t *typesetter) lines(paragraph string, bold bool, width float64) (all []line) {
	paragraph = norm.NFC.String(strings.Join(strings.FieldsFunc(paragraph, unicode.IsControl), " "))
	text := []rune(rightToLeftNumber.ReplaceAllString(paragraph, "$0"+rightToLeftMark))
	if len(text) == 0 {
		return nil
	}
	input := shaping.Input{Text: text, RunEnd: len(text), Size: fixed.I(em), Face: t.builtIn[bold], Direction: directionOf(text)}
	inputs := []shaping.Input{input}
	builtIn := !slices.ContainsFunc(text, func(r rune) bool {
		_, has := input.Face.NominalGlyph(r)
		return !has || unicode.Is(unicode.Cf, r)
	})
	if !builtIn {
		weight := map[bool]font.Weight{false: font.WeightNormal, true: font.WeightBold}[bold]
		t.installed().SetQuery(fontscan.Query{Families: families, Aspect: font.Aspect{Weight: weight}})
		inputs = new(shaping.Segmenter).Split(input, t.installed())
	}
	var runs []shaping.Output
	for _, input := range inputs {
		runs = append(runs, t.shaper.Shape(input))
	}
	levels := levelsOf(text, input.Direction)
	wrapped, _ := new(shaping.LineWrapper).WrapParagraph(shaping.WrapConfig{Direction: input.Direction}, int(width*em), text, shaping.NewSliceIterator(runs))
	for _, runs := range wrapped {
		l := line{runs: runs, builtIn: builtIn, rightToLeft: input.Direction == di.DirectionRTL}
		for _, run := range runs {
			l.text += strings.ReplaceAll(string(text[run.Runes.Offset:][:run.Runes.Count]), rightToLeftMark, "")
			l.width += inEms(run.Advance)
		}
		reorder(runs, levels, 1)
		all = append(all, l)
	}
	return all
}

func inEms(length fixed.Int26_6) float64 { return float64(length) / 64 / em }

// directionOf is that of the paragraph's first letter (UAX #9, rule P2).
func directionOf(text []rune) di.Direction {
	if first := slices.IndexFunc(text, unicode.IsLetter); first >= 0 {
		if p, _ := xbidi.LookupRune(text[first]); p.Class() == xbidi.R || p.Class() == xbidi.AL {
			return di.DirectionRTL
		}
	}
	return di.DirectionLTR
}

// levelsOf returns each character's embedding level (UAX #9).
func levelsOf(text []rune, direction di.Direction) (levels []int) {
	base := bidi.LeftToRight
	if direction == di.DirectionRTL {
		base = bidi.RightToLeft
	}
	runs := new(bidi.Paragraph).Segment(text, base)
	for i := range runs.NumRuns() {
		levels = append(levels, slices.Repeat([]int{int(runs.Run(i).Level)}, runs.Run(i).End-len(levels))...)
	}
	return levels
}

// reorder reverses each stretch of runs at this level or above (UAX #9, rule L2). The wrapper's
// own order knows only directions, and so misplaces the words around a number in right-to-left text.
func reorder(runs []shaping.Output, levels []int, level int) {
	for start := 0; start < len(runs); start++ {
		end := start
		for end < len(runs) && levels[runs[end].Runes.Offset] >= level {
			end++
		}
		reorder(runs[start:end], levels, level+1)
		slices.Reverse(runs[start:end])
		start = end
	}
}
