package document

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/resumegate/resumegate/gateway/document/source"
	"github.com/resumegate/resumegate/gateway/document/textview"
	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/gateway/upstream"
	"github.com/resumegate/resumegate/internal/clip"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// maxQuery bounds the bytes of a search's phrase.
	maxQuery = 500
	// maxSearched bounds the documents of a search, and parallelLoads those that it loads at once.
	maxSearched   = 50
	parallelLoads = 4
	// maxMatches bounds the fields that a search lists for one document.
	maxMatches = 15
	// A search lists fewer fields, down to one, until its result fits in bytesPerSearched
	// for each document searched, or else in minSearchBytes.
	bytesPerSearched = 400
	minSearchBytes   = 2000
	// maxReport is about the most that the matches of a search, or the changes of a diff, take.
	maxReport = 16 << 10
	// scanTime bounds the time of a search or a diff.
	scanTime = 20 * time.Second
)

// searched is what came of searching one document.
type searched struct {
	source.Entry
	// done is false if the search stopped first.
	done    bool
	matches []rawjson.Member
	more    int
	err     error
}

// Search returns where a phrase occurs in the caller's documents, as {"resumes": [{"id", "title",
// "matches": {path: excerpt}}], "searched"}. It records no baseline.
func (t *Type) Search(ctx context.Context, s Session, phrase string) ([]byte, error) {
	if len(phrase) > maxQuery {
		return nil, fmt.Errorf("A query is at most %d bytes long. Search for a part of it.", maxQuery)
	}
	query, ok := textview.NewQuery(phrase)
	if !ok {
		return nil, errors.New("Give a word or phrase to find.")
	}
	limited, cancel := context.WithTimeout(ctx, scanTime)
	defer cancel()
	entries, complete, err := t.api.List(limited, s.Do)
	if err != nil {
		return nil, err
	}
	results := make([]searched, min(len(entries), maxSearched))
	err = source.InParallel(limited, len(results), parallelLoads, func(ctx context.Context, i int) error {
		result := searched{Entry: entries[i], done: true}
		result.matches, result.more, result.err = t.searchOne(ctx, s, result.ID, query)
		if status := statusOf(result.err); result.err != nil && ctx.Err() != nil || status == http.StatusUnauthorized || status == http.StatusTooManyRequests {
			return result.err // The other loads would fare no better.
		}
		results[i] = result
		return nil
	})
	var notes []string
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case statusOf(err) == http.StatusUnauthorized:
		return nil, err
	case statusOf(err) == http.StatusTooManyRequests:
		notes = append(notes, fmt.Sprintf("Not all %d were searched. %v", len(entries), err))
	case err != nil:
		notes = append(notes, fmt.Sprintf("Not all %d were searched within the limit of %s.", len(entries), scanTime))
	case !complete || len(entries) > maxSearched:
		notes = append(notes, fmt.Sprintf("Only the first %d in the list were searched, and there are more.", len(results)))
	}
	for fields := maxMatches; ; fields-- {
		if result := t.searchResult(results, notes, fields); fields == 1 || len(result) <= max(minSearchBytes, bytesPerSearched*len(results)) {
			return result, nil
		}
	}
}

func (t *Type) searchOne(ctx context.Context, s Session, id string, query textview.Query) (matches []rawjson.Member, more int, err error) {
	body, err := t.peek(ctx, s, id)
	if err != nil {
		return nil, 0, err
	}
	done, err := inflight.Heavy(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer done()
	matches, more = t.text.Search(body, query, maxMatches)
	return matches, more, nil
}

// searchResult words the results, with at most this many fields of each document. A document
// whose matches are those of an earlier one, as a copy's often are, refers to that.
func (t *Type) searchResult(results []searched, notes []string, fields int) []byte {
	var found, unreadable []string
	count, size, cut := 0, 0, false
	firstWith := map[string]string{}
	for _, r := range results {
		members := []rawjson.Member{text("id", r.ID), text("title", clip.Text(r.Title, 100))}
		if r.err != nil {
			unreadable = append(unreadable, rawjson.Object(append(members, text("error", loadFailure(r.err)))...))
		} else if r.done {
			count++
		}
		if len(r.matches) == 0 {
			continue
		}
		if len(r.matches) > fields {
			r.matches, r.more = r.matches[:fields], r.more+len(r.matches)-fields
		}
		switch matches := rawjson.Object(r.matches...); {
		case firstWith[matches] != "":
			members = append(members, text("sameMatchesAs", firstWith[matches]))
		case size+len(matches) > t.reportLimit():
			r.more += len(r.matches)
		default:
			members, firstWith[matches], size = append(members, member("matches", matches)), r.ID, size+len(matches)
		}
		if r.more > 0 {
			members, cut = append(members, member("more", strconv.Itoa(r.more))), true
		}
		found = append(found, rawjson.Object(members...))
	}
	if cut {
		notes = append(notes, "more counts the matching fields past the limit. For those, try a longer query or a read.")
	}
	members := []rawjson.Member{member(t.options.Name+"s", rawjson.Array(found)), member("searched", strconv.Itoa(count))}
	if unreadable != nil {
		members = append(members, member("unreadable", rawjson.Array(unreadable)))
	}
	return rawjson.AppendObject(nil, append(members, text("note", strings.Join(notes, " ")))...)
}

// reportLimit is maxReport, or less where that would not leave a result room for the rest.
func (t *Type) reportLimit() int {
	if t.fits(2 * maxReport) {
		return maxReport
	}
	return t.options.MaxResult / 2
}

// peek reads a document that the caller will not see whole. It records no baseline, and caches nothing.
func (t *Type) peek(ctx context.Context, s Session, id string) (body string, err error) {
	document, err := t.open(s, id)
	if err != nil {
		return "", err
	}
	snapshot, err := document.source.Load(ctx, document.last().Snapshot, nil)
	if err != nil {
		return "", err
	}
	return snapshot.Body, t.checkDepth(snapshot.Body)
}

// statusOf returns the upstream's status for an error, or 0.
func statusOf(err error) int {
	if fault, ok := errors.AsType[*upstream.Error](err); ok {
		return fault.Status
	}
	return 0
}

// loadFailure words why a document could not be read. Only the upstream's errors are sure to name no internal address.
func loadFailure(err error) string {
	if fault, ok := errors.AsType[*upstream.Error](err); ok {
		return clip.Text(fault.Message, 200)
	}
	return "Read it to see why."
}
