// Package warning runs a profile's rules for valid content that will not show as meant.
// It compares two states of a document as text, and runs a rule only where what it reads differs.
package warning

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/internal/rawjson"
)

// timeout bounds all the rules of one call together.
const timeout = time.Second

// Rules are the warning rules of one kind of document. They are safe for concurrent use.
type Rules struct {
	rules []rule
	// read holds every part of the document that some rule reads.
	read  rawjson.Patterns
	idKey string
}

type rule struct {
	config.Warning
	paths rawjson.Patterns
	// inValue and inDocument are the parts that the condition gets.
	inValue, inDocument rawjson.Patterns
}

// New prepares the rules. idKey names the member that holds an item's id.
func New(warnings []config.Warning, idKey string) (_ Rules, err error) {
	rules := make([]rule, len(warnings))
	var read rawjson.Patterns
	for i, warning := range warnings {
		r := &rules[i]
		r.Warning = warning
		inValue, inDocument := warning.SplitReads()
		if len(inValue) == 0 {
			inValue = []string{""}
		}
		if r.paths, err = rawjson.ParsePatterns(warning.Paths...); err != nil {
			return Rules{}, err
		}
		if r.inValue, err = rawjson.ParsePatterns(inValue...); err != nil {
			return Rules{}, err
		}
		if r.inDocument, err = rawjson.ParsePatterns(inDocument...); err != nil {
			return Rules{}, err
		}
		read = append(read, r.inDocument...)
		for _, path := range r.paths {
			for _, part := range r.inValue {
				read = append(read, slices.Concat(path, part))
			}
		}
	}
	return Rules{rules, read, idKey}, nil
}

// Reads reports whether an edit at this path can change anything that a rule reads.
func (r Rules) Reads(path rawjson.Pointer) bool {
	return r.read.MatchWithin(path) || r.read.MatchBelow(path)
}

// Finding is one fault that a rule found.
type Finding struct {
	// Path names items by "@id" where they have one.
	Path rawjson.Pointer
	fault
}

// fault tells a finding from others in a way that stays the same when items move.
type fault struct {
	// item is the identity of the nearest array item that holds the value, and inItem the path from there.
	item, inItem string
	// text is what the rule gave as the text at fault, if anything.
	text    string
	message string
}

// Caused returns what the rules find in now, and did not find in old. With old
// empty, that is all they find. A rule that fails is itself a finding.
func (r Rules) Caused(ctx context.Context, old, now string) (caused []Finding) {
	if len(r.rules) == 0 {
		return nil
	}
	root := &node{values: [2]string{old, now}}
	s := search{idKey: r.idKey, root: root, deadline: time.Now().Add(timeout)}
	path := make(rawjson.Pointer, 0, rawjson.MaxDepth)
	for i := range r.rules {
		s.rule = &r.rules[i]
		s.everywhere = root.differsIn(s.rule.inDocument, path, r.idKey)
		found := s.run(ctx, after, path)
		if len(found) == 0 {
			continue
		}
		earlier := map[fault]int{}
		for _, finding := range s.run(ctx, before, path) {
			earlier[finding.fault]++
		}
		if s.outOfTime {
			// What the rule found may have been there before.
			return append(caused, Finding{fault: fault{message: "The checks for warnings ran out of time, so there may be more."}})
		}
		for _, finding := range found {
			if earlier[finding.fault]--; earlier[finding.fault] < 0 {
				caused = append(caused, finding)
			}
		}
	}
	return caused
}

// search runs one rule after another on the two states of a document.
type search struct {
	idKey     string
	root      *node
	deadline  time.Time
	outOfTime bool

	rule *rule
	// everywhere means that the rule's $document differs, so it must check unchanged values too.
	everywhere bool

	side side
	// document is the rule's $document on that side, once a value has needed it.
	document any
	found    []Finding
}

func (s *search) run(ctx context.Context, on side, path rawjson.Pointer) []Finding {
	s.side, s.document, s.found = on, nil, nil
	s.visit(ctx, s.root, path, nil, 0)
	return s.found
}

// visit checks the values at and below n. item is the nearest array item above it, whose path has itemDepth steps.
func (s *search) visit(ctx context.Context, n *node, path rawjson.Pointer, item *node, itemDepth int) {
	value := n.values[s.side]
	if value == "" || !s.everywhere && !n.differs() || s.outOfTime {
		return
	}
	if n.isItem {
		item, itemDepth = n, len(path)
	}
	if s.rule.paths.Match(path) && (s.everywhere || n.differsIn(s.rule.inValue, path[len(path):], s.idKey)) {
		texts, message := s.check(ctx, n, path)
		for _, text := range texts {
			s.found = append(s.found, Finding{slices.Clone(path), fault{s.identity(item), path[itemDepth:].String(), text, message}})
		}
	}
	if rawjson.IsContainer(value) && s.rule.paths.MatchBelow(path) {
		children := n.split(s.idKey)
		for i := range children {
			s.visit(ctx, &children[i], append(path, children[i].token), item, itemDepth)
		}
	}
}

// identity tells an item by its id, or else by its value.
func (s *search) identity(item *node) string {
	switch {
	case item == nil:
		return ""
	case strings.HasPrefix(item.token, "@"):
		return item.token
	}
	return rawjson.Digest(item.values[s.side])
}

// check runs the rule's condition on one value. It returns a text for each fault, which may be "".
func (s *search) check(ctx context.Context, n *node, path rawjson.Pointer) (texts []string, message string) {
	if s.document == nil && len(s.rule.inDocument) > 0 {
		s.document = s.root.pick(s.side, s.rule.inDocument, path[len(path):])
	}
	steps := make([]any, len(path))
	for i, token := range path {
		steps[i] = token
	}
	ctx, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()
	result, err := s.rule.When.Run(ctx, n.pick(s.side, s.rule.inValue, path[len(path):]), expr.Vars{Document: s.document, Path: steps})
	if err != nil {
		s.outOfTime = ctx.Err() != nil
		return []string{""}, "The profile's warning rule " + s.rule.Name + " failed here, so this was not checked."
	}
	results, isList := result.([]any)
	if !isList {
		results = []any{result}
	}
	for _, result := range results {
		if result != nil && result != false {
			text, _ := result.(string)
			texts = append(texts, text)
		}
	}
	return texts, s.rule.Say
}
