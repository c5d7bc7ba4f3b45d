package oauth

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/resumegate/resumegate/gateway/event"
	"github.com/resumegate/resumegate/gateway/page"
)

var accountPage = page.Parse(templates, "account.html", "choices.html")

// Activity is the last few events of a grant's most recently used connections.
const (
	shownEvents      = 5
	shownConnections = 3
)

type accountView struct {
	Notice, Problem, NewKey, KeyName string
	// Undeleted is set when the product still has a minted key that is out of use.
	Undeleted bool

	Product, Account, URL, Base, Form, KeysPage string
	CanSignOut                                  bool
	Assistants, Keys                            []entry
	KeyChoices                                  []choice
}

// entry is one assistant or key.
type entry struct {
	ID, Title, Created, Used, Ends string
	To                             destination
	Installs                       int
	Choices                        []choice
	Activity                       []activity

	active time.Time
}

type activity struct{ What, Document, When string }

func (s *Server) showAccount(w http.ResponseWriter, r *http.Request, p *person, view accountView) (err error) {
	if view.Assistants, err = s.entries(r.Context(), p.User, grantFolder); err != nil {
		return err
	}
	if view.Keys, err = s.entries(r.Context(), p.User, keyFolder); err != nil {
		return err
	}
	view.Product, view.Account, view.URL, view.Base, view.KeysPage = s.site.Name, p.label(), s.issuer, s.base, s.o.KeysPage
	view.Form, view.CanSignOut = s.newForm(w, r, p.User, accountPath), s.canSignOut()
	view.KeyChoices = s.choices(s.scopeNames(), s.harmless(s.wanted(nil)))
	status := http.StatusOK
	if view.Problem != "" {
		status = http.StatusBadRequest
	}
	accountPage.Write(w, status, s.site, view)
	return nil
}

// entries lists a folder, the most recently used first.
func (s *Server) entries(ctx context.Context, user, folder string) ([]entry, error) {
	grants, err := s.list(ctx, user, folder)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for id, g := range grants {
		first, last := g.Connections[0], g.Connections[len(g.Connections)-1]
		e := entry{
			ID: id, Title: g.Title, To: destinationOf(g.Redirect), Installs: len(g.Connections),
			Created: date(first.Created), Ends: date(last.Ends), Choices: s.choices(s.scopeNames(), g.scopes()),
		}
		slices.SortFunc(g.Connections, func(a, b *connection) int { return b.Used.Compare(a.Used) })
		e.active, e.Used, e.Activity = g.Connections[0].active(), s.ago(g.Connections[0].Used), s.activity(ctx, g)
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(b.active.Compare(a.active), cmp.Compare(a.ID, b.ID)) })
	return entries, nil
}

// activity is left out if it cannot be read, which must not keep anyone from disconnecting.
func (s *Server) activity(ctx context.Context, g *grant) []activity {
	var events []event.Event
	for _, c := range g.Connections[:min(len(g.Connections), shownConnections)] {
		if s.o.Recent == nil || c.Used.IsZero() {
			break
		}
		recent, err := s.o.Recent(ctx, g.User, c.ID, shownEvents)
		if err != nil {
			s.o.Logger.Warn("recent activity could not be read", "error", err)
		}
		events = append(events, recent...)
	}
	slices.SortStableFunc(events, func(a, b event.Event) int { return b.Time.Compare(a.Time) })
	var list []activity
	for _, e := range events[:min(len(events), shownEvents)] {
		list = append(list, activity{cmp.Or(e.Tool, e.Type), e.DocumentID, s.ago(e.Time)})
	}
	return list
}

func date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2 Jan 2006")
}

// ago words a past time without the reader's time zone, which a page with no script cannot know.
func (s *Server) ago(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	since := s.now().Sub(t)
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}} {
		if n := int(since / unit.size); n == 1 {
			return "1 " + unit.name + " ago"
		} else if n > 1 {
			return fmt.Sprintf("%d %ss ago", n, unit.name)
		}
	}
	return "just now"
}
