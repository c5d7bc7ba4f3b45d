package document

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/document/raw"
	"github.com/resumegate/resumegate/schema"
)

const (
	// maxPages and maxEntries bound a listing.
	maxPages   = 50
	maxEntries = 5000
	// maxOffered bounds the entries that an error lists.
	maxOffered = 20
)

// Entry is one of a user's documents.
type Entry struct{ ID, Title string }

// List returns the caller's documents, from as many pages as the limits allow.
func (t *Type) List(ctx context.Context, s Session) ([]Entry, error) {
	entries, _, err := t.entries(ctx, s)
	return entries, err
}

func (t *Type) entries(ctx context.Context, s Session) (entries []Entry, complete bool, err error) {
	spec := t.options.Config.List
	if spec == nil {
		return nil, false, fmt.Errorf("A %s cannot be looked up by title here. Give its id.", t.options.Name)
	}
	var args map[string]json.RawMessage
	if spec.Request != nil {
		if args, err = spec.Request.Arguments(ctx, nil, config.Vars{}); err != nil {
			return nil, false, err
		}
	}
	listed := map[string]bool{}
	for page := 0; page < maxPages && len(entries) < maxEntries; page++ {
		items, next, err := t.page(ctx, s, args)
		if err != nil {
			return nil, false, err
		}
		for _, item := range raw.Children(items) {
			// An edit between two pages can put one document on both.
			if id := raw.Text(raw.Get(item, "id")); id != "" && !listed[id] {
				listed[id] = true
				entries = append(entries, Entry{ID: id, Title: raw.Text(raw.Get(item, "title"))})
			}
		}
		if next == nil || maps.EqualFunc(args, next, slices.Equal) {
			return entries, true, nil
		}
		args = next
	}
	return entries, false, nil
}

// page returns one page's items, and the next page's arguments if there is one.
func (t *Type) page(ctx context.Context, s Session, args map[string]json.RawMessage) (string, map[string]json.RawMessage, error) {
	spec := t.options.Config.List
	request, err := t.list.Request(args)
	if err != nil {
		return "", nil, err
	}
	reply, err := s.Do(ctx, request)
	if err != nil {
		return "", nil, err
	}
	input, vars := config.Decode(reply.Body), config.Vars{Request: config.DecodeArguments(args)}
	items := json.RawMessage(reply.Body)
	if spec.Items != nil {
		if items, err = spec.Items.JSON(ctx, input, vars); err != nil {
			return "", nil, err
		}
	}
	list := tidy(items)
	if !raw.IsList(list) {
		return "", nil, fmt.Errorf("The profile's list for %s does not give an array. The operator should check it.", t.options.Name)
	}
	if spec.Next == nil {
		return list, nil, nil
	}
	next, err := spec.Next.Arguments(ctx, input, vars)
	return list, next, err
}

// Find returns the id of the one document that has this title, in any letter case.
func (t *Type) Find(ctx context.Context, s Session, title string) (string, error) {
	entries, complete, err := t.entries(ctx, s)
	if err != nil {
		return "", err
	}
	title = strings.TrimSpace(title)
	var matches []Entry
	titles := make([]string, len(entries))
	for i, entry := range entries {
		if titles[i] = entry.Title; strings.EqualFold(strings.TrimSpace(entry.Title), title) {
			matches = append(matches, entry)
		}
	}
	name, title := t.options.Name, raw.Clip(title, 100)
	switch {
	case !complete:
		return "", fmt.Errorf("There are too many to search them all by title. Give the %s's id. Matches so far: %s", name, offer(matches))
	case len(matches) == 1:
		return matches[0].ID, nil
	case len(matches) > 1:
		return "", fmt.Errorf("More than one %s has the title %q. Give the id of one: %s", name, title, offer(matches))
	}
	if i := slices.Index(titles, schema.Nearest(title, titles)); i >= 0 && titles[i] != "" {
		return "", fmt.Errorf("No %s has the title %q. The nearest is: %s", name, title, offer(entries[i:i+1]))
	}
	return "", fmt.Errorf("No %s has the title %q. There are: %s", name, title, offer(entries))
}

func offer(entries []Entry) string {
	var shown []string
	for _, entry := range entries[:min(len(entries), maxOffered)] {
		shown = append(shown, raw.Object(text("id", entry.ID), text("title", raw.Clip(entry.Title, 100))))
	}
	if more := len(entries) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", raw.List(shown), more)
	}
	return raw.List(shown)
}
