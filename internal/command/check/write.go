package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

const (
	// maxPreviews bounds the places that are considered for a trial patch, and maxTrials those that are written to.
	maxPreviews = 30
	maxTrials   = 5
	// versionTick is longer than the coarsest clock that products take a version from.
	versionTick = 1100 * time.Millisecond
)

// view is one read of the scratch document.
type view struct{ base, version, body string }

// edit is a patch that the product accepted.
type edit struct {
	text, undo string
	// request is its write, if the document has a guard, and after is a read that followed.
	request openapi.Request
	after   view
}

func (d *documentChecker) look() (view, error) {
	read, err := d.kind().Read(d.ctx, d.as(d.caller), d.scratch.id, nil)
	result := string(read)
	return view{rawjson.Text(rawjson.Get(result, "base")), rawjson.Text(rawjson.Get(result, "version")), rawjson.Get(result, "data")}, err
}

// newText returns a text that the scratch document has not held.
func (d *documentChecker) newText() string {
	d.scratch.texts++
	return fmt.Sprintf("%s-%02d", d.scratch.title, d.scratch.texts)
}

// holds allows for a product that wraps a text, as in a paragraph.
func (d *documentChecker) holds(v view, path rawjson.Pointer, text string) bool {
	return strings.Contains(patch.Locate(v.body, path, d.idKey()).Value(), text)
}

// setting returns the patch that puts a JSON value at a path, as written from a read.
func (d *documentChecker) setting(from view, path rawjson.Pointer, value string) document.Patch {
	op := "replace"
	if patch.Locate(from.body, path, d.idKey()).Value() == "" {
		op = "add"
	}
	operations := fmt.Appendf(nil, `[{"op":%q,"path":%s,"value":%s}]`, op, rawjson.Quote(path.String()), value)
	return document.Patch{Base: from.base, Parts: []document.Part{{Operations: operations}}}
}

// write stores a new text at a path, and reads it back.
func (d *documentChecker) write(path rawjson.Pointer) (edit, error) {
	from, err := d.look()
	if err != nil {
		return edit{}, err
	}
	made, session := edit{text: d.newText()}, d.as(d.caller)
	send, read := session.Do, d.last
	session.Do = func(ctx context.Context, request openapi.Request) (*upstream.Reply, error) {
		if request.Method != read.Method || request.Path != read.Path || !bytes.Equal(request.Body, read.Body) {
			made.request = request
		}
		return send(ctx, request)
	}
	outcome, err := d.kind().Patch(d.ctx, session, d.scratch.id, d.setting(from, path, rawjson.Quote(made.text)))
	if err != nil {
		return made, err
	}
	made.undo = rawjson.Text(rawjson.Get(string(outcome.Result), "undo"))
	if made.after, err = d.look(); err == nil && !d.holds(made.after, path, made.text) {
		err = errors.New("The product accepted the write, but a read does not show it.")
	}
	return made, err
}

// patch looks for a place where a text is stored. If the new document has none, it adds an item to a list first.
func (d *documentChecker) patch() outcome {
	if d.scratch.id == "" {
		return outcome{}
	}
	name, root := d.spec.Name, d.schemaRoot()
	var tried, failures []string
	for len(tried) < maxPreviews && len(failures) < maxTrials {
		from, err := d.look()
		if err != nil {
			return fail("Reading the new %s failed. %s", name, d.explain(err)).fix("Correct read or body in documents.%s, at %s.", name, d.spec.At)
		}
		text := d.newText()
		places := slices.DeleteFunc(placesIn(root, from.body, d.idKey(), text), func(p place) bool { return slices.Contains(tried, p.path.String()) })
		if len(places) == 0 {
			break
		}
		next := places[0]
		tried = append(tried, next.path.String())
		trial := d.setting(from, next.path, rawjson.Quote(text))
		if next.item != "" {
			trial = d.setting(from, next.path.Below("-"), next.item)
		}
		if _, err = d.kind().Preview(d.ctx, d.as(d.caller), d.scratch.id, trial); err != nil {
			continue // The profile protects this place, or cannot save it.
		}
		if next.item != "" {
			_, err = d.kind().Patch(d.ctx, d.as(d.caller), d.scratch.id, trial)
		} else if _, err = d.write(next.path); err == nil {
			d.scratch.place = next.path
			return pass("A patch of %s was stored, and a read shows it.", next.path)
		}
		// A model is told to check its id, but this id has just been read.
		if fault, ok := errors.AsType[*upstream.Error](err); ok && (fault.Status == http.StatusNotFound || fault.Status == http.StatusMethodNotAllowed) {
			return fail("No patch was stored. %s", d.explain(err)).fix("Correct the method, the path or the id's place in documents.%s.write, at %s.", name, d.spec.At)
		}
		if err != nil {
			failures = append(failures, next.path.String()+": "+err.Error())
		}
	}
	if len(failures) > 0 {
		return fail("No patch was stored:%s", listed(failures)).fix("Correct documents.%s.write, at %s.", name, d.spec.At)
	}
	return skip("The new %s has no text that a patch may change, and its schema offers none.\nNo patch, stale write or undo is proved.", name)
}

// stale makes a write from an old read: through the gateway and, if there is a guard, straight at the product.
func (d *documentChecker) stale() outcome {
	name, path := d.spec.Name, d.scratch.place
	if path == nil {
		return outcome{}
	}
	old, err := d.look()
	var first, second edit
	if err == nil {
		first, err = d.write(path)
	}
	if err == nil && !d.spec.Unguarded() && first.after.version == old.version {
		time.Sleep(versionTick)
	}
	if err == nil {
		second, err = d.write(path)
	}
	if err != nil {
		return fail("A further patch failed: %v", err).fix("Correct version or write in documents.%s, at %s.", name, d.spec.At)
	}
	_, err = d.kind().Patch(d.ctx, d.as(d.caller), d.scratch.id, d.setting(old, path, rawjson.Quote(d.newText())))
	if _, refused := errors.AsType[*document.PatchError](err); !refused {
		return fail("A patch that was written from an old read was not refused as such: %v", cmp.Or(err, errors.New("It was stored."))).
			fix("Correct read or version in documents.%s, at %s.", name, d.spec.At)
	}
	if d.spec.Unguarded() {
		return pass("The gateway refuses a patch that was written from an old read. The product has no guard to try.")
	}
	return d.resend(first, second)
}

// resend sends the product an earlier edit's write again, after a later edit.
func (d *documentChecker) resend(earlier, later edit) outcome {
	name, write := d.spec.Name, d.spec.Write
	_, refusal := d.as(d.caller).Do(d.ctx, earlier.request)
	fault, answered := errors.AsType[*upstream.Error](refusal)
	conflicts := []int{cmp.Or(write.Conflict, http.StatusConflict), cmp.Or(write.Conflict, http.StatusPreconditionFailed)}
	now, err := d.look()
	switch {
	case err != nil:
		return fail("The read after a stale write failed. %s", d.explain(err)).fix("Run this again.")
	case !d.holds(now, d.scratch.place, later.text):
		return fail("The product stored a write with an old version in %s.\n%s", write.Version, gap).
			fix("Correct version and write.version in documents.%s. If the product checks no version, remove write.version, so that its editor and the gateway take turns.", name)
	case answered && slices.Contains(conflicts, fault.Status):
		return pass("The gateway refuses a patch that was written from an old read, and the product refuses an old version, with %d.", fault.Status)
	case answered:
		return fail("The product did not store a write with an old version, but %s, which the profile does not take for a conflict.\nSo a patch fails where it should be tried again.", fault.ForLog()).
			fix("Give that status in documents.%s.write.conflict, or match the answer by a rule in errors.", name)
	}
	return warn("The product did not store a write with an old version, but did not refuse it either.\nSo a patch fails where it should be tried again.").
		fix("If its answer shows the conflict, match it by a rule in errors, with on_success and the status 409.")
}

func (d *documentChecker) undo() outcome {
	name, path := d.spec.Name, d.scratch.place
	if path == nil {
		return outcome{}
	}
	first, err := d.write(path)
	var second edit
	if err == nil {
		second, err = d.write(path)
	}
	if err == nil && second.undo == "" {
		return skip("This gateway offers no undo for a %s.", name)
	}
	var now view
	if err == nil {
		_, err = d.kind().Patch(d.ctx, d.as(d.caller), d.scratch.id, document.Patch{Undo: []string{second.undo}})
	}
	if err == nil {
		now, err = d.look()
	}
	if err == nil && !d.holds(now, path, first.text) {
		err = errors.New("A read does not show the earlier value.")
	}
	if err != nil {
		return fail("A patch could not be made and undone: %v", err).fix("Correct documents.%s, at %s. List under ignore the fields that the product changes by itself.", name, d.spec.At)
	}
	return pass("An undo brought back the earlier value of %s.", path)
}
