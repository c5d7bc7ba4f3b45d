package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// sizes are the generated resumes, by name, in bytes.
var sizes = map[string]int{"2KB": 2_000, "20KB": 20_000, "200KB": 200_000}

var vocabulary = strings.Fields(`led built shipped cut grew the a of for with across team platform billing search latency
	migration customers pipeline on-call revenue 40% 12 €3M R&amp;D Zürich São Kraków naïve 東京 — “zero-downtime” "beta" C++ Go`)

// author writes the parts of a resume, as compact JSON that fits testdata/openapi.yaml.
type author struct{ *rand.Rand }

func (a author) pick(from ...string) string { return from[a.IntN(len(from))] }

func (a author) words(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = a.pick(vocabulary...)
	}
	return strings.Join(words, " ")
}

func (a author) line() string { return rawjson.Quote(a.words(3)) }

func (a author) id() string {
	return fmt.Sprintf(`"%08x-%04x-4%03x-8%03x-%012x"`, a.Uint32(), a.IntN(1<<16), a.IntN(1<<12), a.IntN(1<<12), a.Int64N(1<<48))
}

func (a author) html(points int) string {
	var list strings.Builder
	for range points {
		fmt.Fprintf(&list, `<li><p>%s <strong>%s</strong></p></li>`, a.words(12), a.words(2))
	}
	return rawjson.Quote(`<ul>` + list.String() + `</ul><p><a href="https://example.com/work">More</a></p>`)
}

func (a author) period() string {
	return a.pick(`"2019 – 2021"`, `{"from":"2015-09","to":"2018-06"}`, `{"from":"2022-03","to":null}`)
}

const website = `{"url":"https://example.com","label":"example.com"}`

func (a author) job(points, roles int) string {
	held := make([]string, roles)
	for i := range held {
		held[i] = fmt.Sprintf(`{"id":%s,"position":%s,"period":%s,"description":%s}`, a.id(), a.line(), a.period(), a.html(1))
	}
	return fmt.Sprintf(`{"id":%s,"hidden":false,"company":%s,"position":%s,"contract":%q,"period":%s,"website":%s,"description":%s,"roles":%s}`,
		a.id(), a.line(), a.line(), a.pick("permanent", "freelance"), a.period(), website, a.html(points), rawjson.Array(held))
}

func (a author) course() string {
	return fmt.Sprintf(`{"id":%s,"hidden":false,"school":%s,"degree":%q,"grade":%s,"period":%s,"description":%s}`,
		a.id(), a.line(), a.pick("bachelor", "master"), a.pick(`"First"`, "3.8", "null"), a.period(), a.html(1))
}

func (a author) skill() string {
	return fmt.Sprintf(`{"id":%s,"hidden":false,"name":%s,"level":%d,"keywords":[%s,%s]}`, a.id(), a.line(), a.IntN(6), a.line(), a.line())
}

// generate returns a resume of at most size bytes, and close to it: the same one for each seed.
func generate(size int, seed uint64) string {
	a := author{rand.New(rand.NewPCG(seed, 1))}
	headline, summary := a.line(), a.html(2)
	jobs, courses, skills, custom := []string{a.job(3, 0)}, []string{}, []string{}, []string{}
	whole := func() string {
		const section = `{"title":"","columns":1,"hidden":false,"items":%s}`
		return fmt.Sprintf(`{"basics":{"name":"Zoë Example","headline":%s,"email":"zoe@example.com","location":"Zürich","website":%s},`+
			`"summary":{"hidden":false,"content":%s},"sections":{"experience":`+section+`,"education":`+section+`,"skills":`+section+`},`+
			`"customSections":%s,"metadata":{"template":"alder","paper":"a4","accent":"#1a5fb4","order":["experience","education","skills"]}}`,
			headline, website, summary, rawjson.Array(jobs), rawjson.Array(courses), rawjson.Array(skills), rawjson.Array(custom))
	}
	room := size - len(whole())
	add := func(list *[]string, item string) bool {
		fits := len(item) < room
		if fits {
			*list, room = append(*list, item), room-len(item)-1
		}
		return fits
	}
	for add(&skills, a.skill()) {
		add(&courses, a.course())
		add(&skills, a.skill())
		add(&jobs, a.job(3, a.IntN(3)))
		kind := a.IntN(3)
		add(&custom, fmt.Sprintf(`{"id":%s,"type":%q,"title":%s,"items":[%s]}`,
			a.id(), []string{"experience", "education", "skills"}[kind], a.line(), []string{a.job(1, 0), a.course(), a.skill()}[kind]))
	}
	return whole()
}

// multiply returns a resume with each section's items so many times, under new ids.
func multiply(resume string, times int) string {
	for name, section := range gjson.Get(resume, "sections").Map() {
		items := gjson.Get(resume, "sections."+name+".items")
		lists := []string{strings.Trim(items.Raw, "[]")}
		for i := 1; i < times && section.Get("items.#").Int() > 0; i++ {
			lists = append(lists, strings.ReplaceAll(lists[0], `"id":"`, fmt.Sprint(`"id":"`, i, "-")))
		}
		resume = resume[:items.Index] + rawjson.Array(lists) + resume[items.Index+len(items.Raw):]
	}
	return resume
}

// jsonResume returns a JSON Resume with so many jobs, and as many schools, projects and skills.
func jsonResume(jobs int) string {
	a := author{rand.New(rand.NewPCG(1, 1))}
	list := func(item string) string {
		items := make([]string, jobs)
		for i := range items {
			items[i] = strings.NewReplacer("LINE", a.line(), "TEXT", rawjson.Quote(a.words(14))).Replace(item)
		}
		return rawjson.Array(items)
	}
	const dates = `"startDate":"2019-03-01","endDate":"2021-06-30","url":"https://example.com"`
	return `{"basics":{"name":"Zoë Example","label":"Engineer","email":"zoe@example.com"},` +
		`"work":` + list(`{"name":LINE,"position":LINE,"summary":TEXT,"highlights":[TEXT,TEXT,TEXT],`+dates+`}`) +
		`,"education":` + list(`{"institution":LINE,"area":LINE,"courses":[LINE,LINE],`+dates+`}`) +
		`,"projects":` + list(`{"name":LINE,"description":TEXT,"unknown":LINE,`+dates+`}`) +
		`,"skills":` + list(`{"name":LINE,"level":"Expert","keywords":[LINE,LINE]}`) + `}`
}

// printed returns a PDF of full pages. It has no cross-reference table, which its reader rebuilds.
func printed(pages int) string {
	a := author{rand.New(rand.NewPCG(1, 1))}
	var objects, kids strings.Builder
	for page := range pages {
		text := "BT /F 10 Tf 14 TL 50 800 Td"
		for range 52 {
			text += " (" + a.words(14) + ") '"
		}
		fmt.Fprintf(&kids, "%d 0 R ", 2*page+3)
		fmt.Fprintf(&objects, "%d 0 obj\n<</Type/Page/Parent 2 0 R/Contents %d 0 R>>\nendobj\n%[2]d 0 obj\n<</Length %d>>\nstream\n%s ET\nendstream\nendobj\n", 2*page+3, 2*page+4, len(text)+3, text)
	}
	return fmt.Sprintf("%%PDF-1.7\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n2 0 obj\n<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 595 842]"+
		"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>\nendobj\n%strailer\n<</Root 1 0 R>>\n%%%%EOF\n", pages, &kids, &objects)
}

func TestResumesHaveTheirSizes(t *testing.T) {
	for name, size := range sizes {
		if resume := generate(size, 1); len(resume) > size || len(resume) < size-250 || !rawjson.Valid([]byte(resume)) {
			t.Errorf("the %s resume has %d bytes: %.300s", name, len(resume), resume)
		}
	}
}
