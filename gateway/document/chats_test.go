package document

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/resumegate/resumegate/internal/rawjson"
)

// nodes are two gateways on one store.
type nodes struct {
	world *world
	kinds [2]*Type
}

func newNodes(w *world) *nodes {
	n := &nodes{world: w}
	for i := range n.kinds {
		w.restart()
		n.kinds[i] = w.kind
	}
	return n
}

// route sends the next call to either node, which now and then has just restarted.
func (n *nodes) route(t *rapid.T) {
	i := rapid.IntRange(0, 1).Draw(t, "node")
	if rapid.IntRange(0, 5).Draw(t, "restart") == 5 {
		n.world.restart()
		n.kinds[i] = n.world.kind
	}
	n.world.kind = n.kinds[i]
}

// item is a skill, which has an id, or a tag, which is its own identity. No text is ever used twice.
type item struct{ id, name string }

// content is the part of the document that the chats work on.
type content map[string][]item

func contentOf(document string) content {
	c := content{"name": {{"name", gjson.Get(document, "name").Str}}, "skills": nil, "tags": nil}
	for _, skill := range gjson.Get(document, "skills").Array() {
		c["skills"] = append(c["skills"], item{skill.Get("id").Str, skill.Get("name").Str})
	}
	for _, tag := range gjson.Get(document, "tags").Array() {
		c["tags"] = append(c["tags"], item{tag.Str, tag.Str})
	}
	return c
}

func (c content) clone() content {
	return content{"name": slices.Clone(c["name"]), "skills": slices.Clone(c["skills"]), "tags": slices.Clone(c["tags"])}
}

// retyped maps each tag that a chat has replaced to its new text. It is still the same item.
type retyped map[string]string

func (r retyped) find(items []item, id string) int {
	for r[id] != "" {
		id = r[id]
	}
	return slices.IndexFunc(items, func(i item) bool { return i.id == id })
}

// intent is what an operation is meant to do, said without indices.
type intent struct {
	op, list string
	// target is the item as its author saw it, and value the new item or name.
	target, value item
	// before holds the ids that its author saw before an added or moved item, and next the one after it.
	before []string
	next   string
}

// withLongIDs gives the first skills ids that have a short form.
const withLongIDs = `replace /skills/0/id "skill-with-a-long-id"; replace /skills/2/id "another-long-id"`

// drawOperation draws an operation, and makes it in the author's view. It names items by
// index. A chat may also use a short id, and replace_text.
func drawOperation(t *rapid.T, view content, fresh string, isChat bool) (string, intent) {
	in := intent{list: rapid.SampledFrom([]string{"skills", "skills", "tags", "name"}).Draw(t, "list"), value: item{fresh, fresh}}
	if in.list == "skills" {
		in.value.id = "a-long-id-" + fresh
	}
	in.op = rapid.SampledFrom([]string{"add", "remove", "replace", "move"}).Draw(t, "op")
	items := view[in.list]
	if in.list == "name" {
		in.op = "replace"
	} else if len(items) == 0 {
		in.op = "add"
	}
	from := 0
	if in.op != "add" {
		from = rapid.IntRange(0, len(items)-1).Draw(t, "index")
		in.target = items[from]
	}
	path := fmt.Sprintf("/%s/%d", in.list, from)
	if isChat && in.list == "skills" && in.op != "move" && rapid.Bool().Draw(t, "by short id") {
		path = "/skills/@" + rawjson.ShortID(in.target.id)
	}
	switch in.op {
	case "remove":
		view[in.list] = slices.Delete(items, from, from+1)
		return "remove " + path, in
	case "replace":
		if in.list != "tags" {
			in.value.id = in.target.id
		}
		items[from] = in.value
		path = map[string]string{"name": "/name", "tags": path, "skills": path + "/name"}[in.list]
		if isChat && rapid.Bool().Draw(t, "rewords") {
			return fmt.Sprintf("replace_text %s %s %q", rapid.SampledFrom([]string{path, "/" + in.list}).Draw(t, "scope"), in.target.name, fresh), in
		}
		return fmt.Sprintf("replace %s %q", path, fresh), in
	case "move":
		in.value, items = in.target, slices.Delete(items, from, from+1)
	}
	to := rapid.IntRange(0, len(items)).Draw(t, "to")
	for _, earlier := range items[:to] {
		in.before = append(in.before, earlier.id)
	}
	if to < len(items) {
		in.next = items[to].id
	}
	view[in.list] = slices.Insert(items, to, in.value)
	switch target := fmt.Sprintf("/%s/%d", in.list, to); {
	case in.op == "move" && to == from:
		in.op = "stay"
		fallthrough
	case in.op == "move":
		return "move " + path + " " + target, in
	case in.list == "tags":
		return fmt.Sprintf("add %s %q", target, fresh), in
	default:
		return fmt.Sprintf(`add %s {"id":%q,"name":%q,"level":1}`, target, in.value.id, fresh), in
	}
}

// carryOut makes an intent in the present content, or reports that what it touches has changed.
func (in intent) carryOut(now content, tags retyped) bool {
	items, at := now[in.list], tags.find(now[in.list], in.target.id)
	if in.op != "add" && at < 0 || (in.op == "remove" || in.op == "replace") && items[at] != in.target {
		return false
	}
	switch in.op {
	case "stay":
		return true
	case "replace":
		if items[at] = in.value; in.list == "tags" {
			tags[in.target.id] = in.value.id
		}
		return true
	case "remove", "move":
		in.value = items[at]
		now[in.list] = slices.Delete(items, at, at+1)
	}
	to := tags.find(now[in.list], in.next)
	switch {
	case in.op == "remove":
		return true
	case len(in.before) == 0:
		to = 0
	case in.next == "":
		to = len(now[in.list])
	case to < 0:
		to = 0
		for _, id := range in.before {
			to = max(to, tags.find(now[in.list], id)+1)
		}
	}
	now[in.list] = slices.Insert(now[in.list], to, in.value)
	return true
}

// chat is one conversation: what it has seen, and the base that names that.
type chat struct {
	view content
	base string
}

// Several chats share one grant, beside the user in the product's own editor.
// Each patch has a base, so it must do exactly what its chat meant, once, unless
// something that it touches has changed.
func TestChatsOnOneGrantEachGetWhatTheyMeant(t *testing.T) {
	var landed, refused, resent int
	rapid.Check(t, func(t *rapid.T) {
		w := anyWorld(t)
		w.outside(withLongIDs + `; replace /skills/0/uses/0/text "used"`)
		nodes, chats, texts := newNodes(w), make([]chat, 3), 0
		fresh := func() string { texts++; return fmt.Sprint("t", texts) }
		read := func(c *chat) {
			if paths := rapid.SampledFrom([][]string{nil, {"/skills", "/tags", "/name"}}).Draw(t, "paths"); rapid.Bool().Draw(t, "as text") {
				w.readText(paths...)
			} else {
				w.read(paths...)
			}
			c.view, c.base = contentOf(w.document), w.base
		}
		for i := range chats {
			read(&chats[i])
		}
		var sent []Patch
		tags := retyped{}
		for range 25 {
			nodes.route(t)
			c := &chats[rapid.IntRange(0, len(chats)-1).Draw(t, "chat")]
			switch action := rapid.SampledFrom([]string{"patch", "patch", "patch", "outside", "read", "resend"}).Draw(t, "action"); {
			case action == "read":
				read(c)
			case action == "outside":
				line, _ := drawOperation(t, contentOf(w.document), fresh(), false)
				w.outside(line)
			case action == "resend" && len(sent) > 0:
				writes := len(w.history)
				result, err := w.try(rapid.SampledFrom(sent).Draw(t, "call"))
				if resent++; len(w.history) != writes {
					t.Fatalf("a call took effect twice: %s %v", result.Raw, err)
				}
			case action == "patch":
				p, ok := patchAsChat(t, w, c, tags, fresh)
				if ok {
					landed, sent = landed+1, append(sent, p)
				} else {
					refused++
				}
			}
		}
	})
	if landed < refused || refused < landed/20 || resent < landed/10 {
		t.Errorf("%d patches landed, %d were refused and %d were sent again, which says too little about one of them", landed, refused, resent)
	}
}

// patchAsChat sends a patch that is written from a chat's view, and checks what it does.
func patchAsChat(t *rapid.T, w *world, c *chat, tags retyped, fresh func() string) (p Patch, landed bool) {
	view, want, unchanged := c.view.clone(), contentOf(w.document), true
	var lines []string
	distinct, tagsAfter := false, maps.Clone(tags)
	for range rapid.IntRange(1, 3).Draw(t, "operations") {
		line, in := drawOperation(t, view, fresh(), true)
		lines, unchanged, distinct = append(lines, line), unchanged && in.carryOut(want, tagsAfter), distinct || in.op == "add" || in.op == "replace"
	}
	if !distinct || fmt.Sprint(want) == fmt.Sprint(contentOf(w.document)) {
		// Two chats that send the very same call from one base have sent one call.
		lines = append(lines, fmt.Sprintf(`add /links/- {"url":%q}`, fresh()))
	}
	if !unchanged {
		want = contentOf(w.document)
	}
	p = request(strings.Join(lines, "; "))
	p.Base = c.base
	w.faults = []fault{rapid.SampledFrom([]fault{none, none, lostReply, crash}).Draw(t, "fault")}
	if w.guarded() && rapid.IntRange(0, 4).Draw(t, "a proxy resends") == 4 {
		w.faults = []fault{sentTwice}
	}
	broken, writes := w.faults[0] == lostReply || w.faults[0] == crash, len(w.history)
	result, err := w.try(p)
	if w.faults = nil; broken && len(w.history) == writes && strings.Contains(fmt.Sprint(err), "outcome is unknown") {
		return p, false // The answer that was lost was the guard's refusal, which nothing can prove.
	}
	_, refused := errors.AsType[*PatchError](err)
	if got := contentOf(w.document); fmt.Sprint(got) != fmt.Sprint(want) || unchanged && err != nil || !unchanged && !refused {
		t.Fatalf("from %v, %q gave\n%v, want\n%v\n%s %v", c.view, lines, got, want, result.Raw, err)
	}
	if unchanged {
		maps.Copy(tags, tagsAfter)
	}
	// A chat whose reply is lost, or that writes several calls from one read, keeps its base.
	if unchanged && rapid.Bool().Draw(t, "goes on from the reply") {
		c.view, c.base = view, result.Get("base").Str
	}
	return p, unchanged
}
