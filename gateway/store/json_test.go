package store

import (
	"errors"
	"testing"
	"time"
)

func TestJSON(t *testing.T) {
	type grant struct{ Name string }
	conform(t, func(t *testing.T, s Store, _ [2]Store) {
		expires := time.Now().Add(time.Hour).Truncate(time.Second)
		rename := func(g *grant, at *time.Time) error {
			if !at.Equal(expires) {
				t.Errorf("the expiry is %v, want %v", at, expires)
			}
			g.Name += "&b"
			return nil
		}
		if err := UpdateJSON(ctx, s, "g", rename); !errors.Is(err, ErrNotFound) {
			t.Errorf("got %v, want ErrNotFound", err)
		}
		must(t, s.Put(ctx, JSON("g", grant{"<a>"}, expires)))
		must(t, UpdateJSON(ctx, s, "g", rename))
		must(t, UpdateJSON(ctx, s, "g", rename))
		wantContents(t, s, `g={"Name":"<a>&b&b"}`)
		if g, err := GetJSON[grant](ctx, s, "g"); err != nil || g.Name != "<a>&b&b" {
			t.Errorf("got %v, %v", g, err)
		}
	})
}
