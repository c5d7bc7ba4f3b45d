package render

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
	"github.com/resumegate/resumegate/schema/internal/lists"
)

const (
	// maxOutline is the size, in bytes, that an outline stays under.
	maxOutline = 3980
	// maxInline is the most members of an object that is written within its holder's line.
	maxInline = 4
)

// Outline returns a compact map of everything below the node: for the path of
// each object, a line of its members. A large schema loses bounds, then depth.
func Outline(n schema.Node, idKey string, defaults *schema.Defaults) json.RawMessage {
	hasIDs := n.HasItemsWith(idKey)
	render := func(ranges bool, depth int) string {
		o := outliner{idKey: idKey, defaults: defaults, ranges: ranges, seen: map[string]string{}, inline: map[string]string{}}
		legend := "Members by path. Text unless a type is shown; ? optional; * any index or key; = as at that path; {…} as before, or ask for its path."
		if hasIDs {
			legend += " Items also get a server-assigned " + idKey + "."
		}
		o.add("legend", legend)
		o.entry("", n.Shape(), n.IsItem(), depth)
		return rawjson.Object(o.entries...)
	}
	text, depth := deepest(maxOutline, func(depth int) string { return render(false, depth) })
	if detailed := render(true, depth); len(detailed) < maxOutline {
		text = detailed
	}
	return json.RawMessage(text)
}

// outliner writes an outline at one level of detail.
type outliner struct {
	idKey    string
	defaults *schema.Defaults // at the outline's root
	ranges   bool             // show the bounds of numbers
	entries  []rawjson.Member
	seen     map[string]string // the first path of each line
	inline   map[string]string // the latest inline object of each name
	path     []*schema.Shape   // the objects whose entries are being written
	within   []*schema.Shape   // the containers whose kind is being written
}

// place is an object that needs an entry of its own.
type place struct {
	path  string
	shape *schema.Shape
	item  bool
}

func (o *outliner) add(path, line string) {
	o.entries = append(o.entries, member(path, rawjson.Quote(line)))
}

// entry adds the line of a shape, and then those of the objects in it.
func (o *outliner) entry(path string, sh *schema.Shape, item bool, depth int) {
	if depth == 0 || slices.ContainsFunc(o.path, sh.SameAs) {
		return
	}
	o.path = append(o.path, sh)
	defer func() { o.path = o.path[:len(o.path)-1] }()

	if len(sh.Unions) > 0 && sh.Unions[0].Derived && label(sh.Unions[0], 0) != "" {
		o.variants(path, sh.Unions[0], item)
		return
	}
	line, places := o.line(path, sh, item)
	o.add(path, o.deduplicate(line, path, places))
	for _, p := range o.siblings(path, places, depth) {
		o.entry(p.path, p.shape, p.item, depth-1)
	}
}

// deduplicate refers to an earlier path with the same line, if that says it all and is shorter.
func (o *outliner) deduplicate(line, path string, places []place) string {
	first, ok := o.seen[line]
	if !ok {
		o.seen[line] = path
	} else if len(places) == 0 && len(first) < len(line) {
		return "=" + first
	}
	return line
}

// variants adds an object whose members depend on a tag further up.
func (o *outliner) variants(path string, u *schema.Union, item bool) {
	var lines []rawjson.Member
	for i, option := range u.Options {
		line, _ := o.line(path, option, item)
		if first, ok := o.seen[line]; ok {
			line = "=" + first
		}
		lines = append(lines, member(strings.Join(u.Labels[i], "|"), rawjson.Quote(line)))
	}
	o.entries = append(o.entries, member(path+" by "+strings.Join(u.By, "/"), rawjson.Object(lines...)))
}

// siblings writes members that all have the same line as one entry, and returns
// the places that remain.
func (o *outliner) siblings(path string, places []place, depth int) []place {
	if len(places) < 3 || depth < 2 {
		return places
	}
	var (
		lines []string
		below []place
	)
	for _, p := range places {
		probe := outliner{idKey: o.idKey, defaults: o.defaults, ranges: o.ranges, seen: map[string]string{}, inline: map[string]string{}}
		line, inner := probe.line(p.path, p.shape, p.item)
		if lines, below = lists.Merge(lines, line), append(below, inner...); len(lines) > 1 || p.item {
			return places
		}
	}
	o.add(path+"/*", lines[0])
	return below
}

// line lists an object's members, and returns the objects that it leaves to other entries.
func (o *outliner) line(path string, sh *schema.Shape, item bool) (line string, places []place) {
	if len(sh.Names) == 0 {
		kind, places := o.kind(path, sh, item)
		return cmp.Or(kind, "text"), places
	}
	pointer, _ := rawjson.ParsePointer(path) // The outliner wrote it.
	defaults := o.defaults.Below(pointer...)
	var members []string
	for _, name := range sh.Names {
		if isID(sh, name, o.idKey, item) {
			continue
		}
		kind, inner := o.kind(path+rawjson.Pointer{name}.String(), sh.Member(name), false)
		if strings.HasPrefix(kind, "{") && len(inner) == 0 {
			if o.inline[name] == kind {
				kind = "{…}"
			} else {
				o.inline[name] = kind
			}
		}
		if !defaults.Needs(sh, name) {
			name += "?"
		}
		if kind != "" && !strings.ContainsAny(kind[:1], "{[") {
			name += ":"
		}
		members, places = append(members, name+kind), append(places, inner...)
	}
	if extra := sh.Extra(); extra.LikelyTypes() != schema.TypeAny {
		kind, inner := o.kind(path+"/*", extra, false)
		members, places = append(members, "*:"+cmp.Or(kind, "text")), append(places, inner...)
	}
	return joinSome(members, ",", maxOutline/2), places
}

// kind returns the shortest description of a value, which for text is "".
func (o *outliner) kind(path string, sh *schema.Shape, item bool) (kind string, places []place) {
	types := sh.LikelyTypes()
	if values, finite := sh.Values(schema.TypeAny); finite {
		return joinSome(lists.Map(values, lists.Plain), "|", 2*lists.MaxText), nil
	}
	if types == schema.TypeAny {
		return "any", nil
	}
	kinds := lists.Map(types.Split(), func(t schema.TypeSet) string {
		kind, inner := o.typed(path, sh.As(t), t, item)
		places = append(places, inner...)
		return kind
	})
	if kind = strings.Join(kinds, "|"); kind == "text" {
		kind = ""
	}
	return kind, places
}

// typed is kind for one type.
func (o *outliner) typed(path string, sh *schema.Shape, t schema.TypeSet, item bool) (kind string, places []place) {
	switch t {
	case schema.TypeString:
		return cmp.Or(sh.Format, "text"), nil
	case schema.TypeBoolean:
		return "bool", nil
	case schema.TypeNumber, schema.TypeInteger:
		kind = t.Name()[:3]
		if b := sh.Bounds(); o.ranges && b.Minimum.Rat != nil && b.Maximum.Rat != nil && b.Maximum.Cmp(safeInteger) < 0 {
			kind += " " + b.Minimum.String() + ".." + b.Maximum.String()
		}
		return kind, nil
	case schema.TypeNull:
		return "null", nil
	}
	if slices.Contains(o.within, sh) {
		return "…", nil
	}
	o.within = append(o.within, sh)
	defer func() { o.within = o.within[:len(o.within)-1] }()
	if t == schema.TypeArray {
		var kinds []string
		for i := range sh.Prefix + 1 {
			inner, token := sh.Item(i), "/*"
			if i < sh.Prefix {
				token = "/" + strconv.Itoa(i)
			} else if i > 0 && (inner == (schema.Node{}).Shape() || inner.Types == 0) {
				break
			}
			kind, more := o.kind(path+token, inner, true)
			kinds, places = append(kinds, cmp.Or(kind, "text")), append(places, more...)
		}
		return rawjson.Array(kinds), places
	}
	if len(sh.Names) == 0 {
		kind, places = o.kind(path+"/*", sh.Extra(), false)
		return "{*:" + cmp.Or(kind, "text") + "}", places
	}
	if !item && len(sh.Names) <= maxInline && len(sh.Unions) == 0 && !slices.ContainsFunc(sh.Names, func(name string) bool { return sh.Member(name).Types.Has(schema.TypeObject | schema.TypeArray) }) {
		line, _ := o.line(path, sh, item)
		return "{" + line + "}", nil
	}
	return "{}", []place{{path, sh, item}}
}

// joinSome joins as many texts as fit in a size.
func joinSome(texts []string, separator string, size int) string {
	for i, text := range texts {
		if size -= len(rawjson.Quote(text)) - 2 + len(separator); size < 0 {
			return strings.Join(append(texts[:i:i], "…"), separator)
		}
	}
	return strings.Join(texts, separator)
}
