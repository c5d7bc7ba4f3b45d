package document

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/resumegate/resumegate/gateway/document/large"
	"github.com/resumegate/resumegate/gateway/document/patch"
	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/schema"
)

const (
	// maxPaths bounds the parts of one read.
	maxPaths = 50
	// roomForBase is the most that a result takes beside its other members.
	roomForBase = 16
)

// Read returns {"id", "version", "base", the profile's fields, "data"} or, with paths,
// {"id", "version", "base", "parts"}. The caller has then seen that much. A large value
// is given only for its own path, and is elsewhere a stand-in.
func (t *Type) Read(ctx context.Context, s Session, id string, paths []string) (json.RawMessage, error) {
	return t.read(ctx, s, id, paths, false)
}

// ReadText is Read with "note" and "text", a textview.View, in place of "data" or "parts".
func (t *Type) ReadText(ctx context.Context, s Session, id string, paths []string) (json.RawMessage, error) {
	return t.read(ctx, s, id, paths, true)
}

func (t *Type) read(ctx context.Context, s Session, id string, paths []string, asText bool) (json.RawMessage, error) {
	if len(paths) > maxPaths {
		return nil, fmt.Errorf("A read takes at most %d paths. Read a part that holds them, or the whole.", maxPaths)
	}
	document, read, err := t.load(ctx, s, id)
	if err != nil {
		return nil, err
	}
	var places []patch.Place
	members := append(make([]rawjson.Member, 0, len(t.options.Config.Fields)+4), text("id", id), text("version", read.Version), member("base", ""))
	if len(paths) > 0 {
		var parts string
		if parts, places, err = t.parts(read.Body, paths); err != nil {
			return nil, err
		}
		members = append(members, member("parts", parts))
	} else {
		members = append(t.appendFields(members, read.Snapshot), member("data", large.Hide(read.Body)))
	}
	if asText {
		var view []rawjson.Member
		if view, places, err = t.textView(ctx, read.Body, places); err != nil {
			return nil, err
		}
		members = append(members[:len(members)-1], view...)
	}
	size := roomForBase
	for _, m := range members {
		size += len(`"":,`) + len(m.Name) + len(m.Value)
	}
	// A read that the caller will not get must not count as seen.
	if !t.fits(size) {
		return nil, fmt.Errorf("The result takes %d bytes, and the limit is %d. Read smaller parts, with paths.", size, t.options.MaxResult)
	} else if err := ctx.Err(); err != nil {
		return nil, err
	}
	base, err := document.recordRead(ctx, read.outline, places)
	if err != nil {
		return nil, err
	}
	members[2] = text("base", base)
	return rawjson.AppendObject(rawjson.Borrow(ctx, size), members...), nil
}

// appendFields appends the profile's fields, such as a title.
func (t *Type) appendFields(members []rawjson.Member, snapshot *source.Snapshot) []rawjson.Member {
	all := t.api.AppendFields(members, snapshot)
	for i := len(members); i < len(all); i++ {
		all[i].Value = large.Hide(all[i].Value)
	}
	return all
}

func (t *Type) load(ctx context.Context, s Session, id string) (*handle, loaded, error) {
	document, err := t.open(s, id)
	if err != nil {
		return nil, loaded{}, err
	}
	read, err := document.load(ctx)
	return document, read, err
}

// parts returns an object that maps each path to its value in body, and the place of each.
func (t *Type) parts(body string, paths []string) (object string, places []patch.Place, err error) {
	var (
		parts []rawjson.Member
		errs  []error
		size  int
	)
	for i, given := range paths {
		if slices.Contains(paths[:i], given) {
			continue
		}
		path, err := patch.ParsePath(given)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		place := patch.Locate(body, path, t.rules.IDKey)
		if err := place.Ambiguity(); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", given, err))
		} else if place.Value() == "" {
			message := t.missingMessage(place, nil)
			if place.Last().InArray() {
				list, _, _ := listItems(place.Last(), t.rules.IDKey, true)
				message += " Found: " + list
			}
			errs = append(errs, fmt.Errorf("%s: %s", given, message))
		}
		if size += len(place.Value()); size > max(2*len(body), patch.MaxBytes) {
			return "", nil, errors.New("These paths overlap. Read only the outer ones.")
		}
		value := place.Value()
		if !rawjson.IsString(value) {
			value = large.Hide(value)
		} else if !t.fits(len(value)) {
			errs = append(errs, fmt.Errorf("%s: The value takes %d bytes, and a result's limit is %d, so it cannot be read. It can be replaced or removed. Found: %s",
				given, len(value), t.options.MaxResult, rawjson.Abbreviate(large.Hide(value), maxValue)))
		}
		parts, places = append(parts, member(given, value)), append(places, place)
	}
	return rawjson.Object(parts...), places, errors.Join(errs...)
}

// Body returns the document alone, with stand-ins for large values. Call shown
// once the caller is sure to get it: only then does it count as seen.
func (t *Type) Body(ctx context.Context, s Session, id string) (body json.RawMessage, shown func() error, err error) {
	document, read, err := t.load(ctx, s, id)
	if err != nil {
		return nil, nil, err
	}
	hidden := large.Hide(read.Body)
	return append(rawjson.Borrow(ctx, len(hidden)), hidden...), func() (err error) {
		if err = ctx.Err(); err == nil {
			_, err = document.recordRead(ctx, read.outline, nil)
		}
		return err
	}, nil
}

// Verify returns the stored document, and the ways in which it does not fit the schema.
func (t *Type) Verify(ctx context.Context, s Session, id string) (body string, violations []schema.Violation, err error) {
	_, read, err := t.load(ctx, s, id)
	if err != nil {
		return "", nil, err
	}
	return read.Body, t.rules.WithoutProductsOwn(read.Body, t.rules.Root.Validate(json.RawMessage(read.Body))), nil
}
