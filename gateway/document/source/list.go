package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// Entry is one of a user's documents.
type Entry struct{ ID, Title string }

// List returns the caller's documents, from as many pages as the limits allow.
// complete is false if there are more.
func (a *API) List(ctx context.Context, do upstream.Doer) (entries []Entry, complete bool, err error) {
	spec := a.spec.List
	if a.spec.PerUser() && spec == nil {
		return []Entry{{}}, true, nil
	} else if spec == nil {
		return nil, false, fmt.Errorf("A %s cannot be looked up by title here. Give its id.", a.name)
	}
	var args map[string]json.RawMessage
	if spec.Request != nil {
		if args, err = spec.Request.Arguments(ctx, nil, expr.Vars{}); err != nil {
			return nil, false, err
		}
	}
	listed := map[string]bool{}
	err = do.Pages(ctx, a.list, args, spec.Next, func(page json.RawMessage) (err error) {
		if spec.Items != nil {
			page, err = inflight.OnReplies(ctx, len(page), func() (json.RawMessage, error) { return spec.Items.JSON(ctx, expr.Decode(page), expr.Vars{}) })
			if err != nil {
				return err
			}
		}
		items, _ := rawjson.Parse(page)
		if !rawjson.IsArray(items) {
			return fmt.Errorf("The profile's list for %s does not give an array. The operator should check it.", a.name)
		}
		for _, item := range rawjson.Children(items) {
			// An edit between two pages can put one document on both.
			if id := rawjson.Text(rawjson.Get(item, "id")); id != "" && !listed[id] {
				listed[id] = true
				entries = append(entries, Entry{ID: id, Title: rawjson.Text(rawjson.Get(item, "title"))})
			}
		}
		return nil
	})
	if errors.Is(err, upstream.ErrLongList) {
		return entries, false, nil
	}
	return entries, err == nil, err
}
