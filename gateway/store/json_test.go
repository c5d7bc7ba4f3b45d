package store

import (
	"errors"
	"testing"
	"time"
)

func TestJSON(t *testing.T) {
	type grant struct{ Name string }
	conform(t, func(t *testing.T, s Store, _ [2]Store) {
		if _, err := GetJSON[grant](ctx, s, "g"); !errors.Is(err, ErrNotFound) {
			t.Errorf("got %v, want ErrNotFound", err)
		}
		must(t, s.Put(ctx, JSON("g", grant{"<a>&b"}, time.Now().Add(time.Hour))))
		wantContents(t, s, `g={"Name":"<a>&b"}`)
		if g, err := GetJSON[grant](ctx, s, "g"); err != nil || g.Name != "<a>&b" {
			t.Errorf("got %v, %v", g, err)
		}
	})
}
