package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/gateway/tool"
	"github.com/resumegate/resumegate/schema"
)

const (
	// bytesPerToken is a rough figure for JSON and English.
	bytesPerToken = 4
	// maxListing bounds what every conversation carries: the tool list and the instructions.
	maxListing = 40_000
	// maxResult is 25,000 tokens, past which Claude Code gives a model a file in place of a result.
	maxResult = 25_000 * bytesPerToken
)

func (t *trial) clients() Line {
	if t.surface == nil {
		return skip("It needs the operations.")
	}
	var problems []string
	for _, tool := range t.surface.Tools {
		for _, problem := range schema.CheckPublished(tool.Input) {
			problems = append(problems, tool.Name+", "+problem)
		}
		if hidden := t.hiddenArguments(tool); hidden > 0 {
			problems = append(problems, tool.Name+" is too large for some, so it is listed without "+count(hidden, "argument"))
		}
	}
	if len(problems) > 0 {
		return fail("These input schemas do not suit every client:%s", listed(problems)).
			fix("Give each tool fewer or simpler arguments, with args in the profile.")
	}
	return pass("Every input schema keeps to what all known clients take.")
}

// hiddenArguments counts those that were cut to make a tool's schema fit, which no model will learn of.
func (t *trial) hiddenArguments(offered *tool.Tool) int {
	spec := t.Options.Profile.Tools.Find(offered.Name)
	names := spec.Args.Names()
	if spec.Args == nil {
		for _, call := range spec.Calls() {
			if operation, err := t.surface.API().Operation(call.Operation); err == nil {
				for name := range gjson.GetBytes(operation.Input(), "properties").ForEach {
					names = append(names, name.Str)
				}
			}
		}
	}
	shown := gjson.GetBytes(offered.Input, "properties").Map()
	return len(slices.DeleteFunc(names, func(name string) bool { return shown[name].Exists() }))
}

func (t *trial) context() Line {
	if t.surface == nil {
		return skip("It needs the operations.")
	}
	card := t.local(cardPath + t.Options.URL.Path).body
	size := len(gjson.Get(card, "tools").Raw) + len(gjson.Get(card, "instructions").Str)
	found := fmt.Sprintf("The tool list and instructions take %s, about %d tokens.", kilobytes(size), size/bytesPerToken/100*100)
	if t.largestRead > 0 {
		found += fmt.Sprintf(" The largest read takes %s.", kilobytes(t.largestRead))
	}
	switch {
	case size > maxListing:
		tools := gjson.Get(card, "tools").Array()
		slices.SortStableFunc(tools, func(a, b gjson.Result) int { return cmp.Compare(len(b.Raw), len(a.Raw)) })
		var largest []string
		for _, tool := range tools[:min(len(tools), 3)] {
			largest = append(largest, tool.Get("name").Str+": "+kilobytes(len(tool.Raw)))
		}
		return fail("%s The largest tools:%s", found, listed(largest)).
			fix("Every conversation pays for the list. Bring it under %s: drop tools, or shorten their descriptions and args.", kilobytes(maxListing))
	case t.largestRead > maxResult:
		return fail("%s", found).
			fix("Some clients keep a result over %s from the model. Point the document's body at less, or have the instructions tell models to read by paths.", kilobytes(maxResult))
	}
	return pass("%s", found)
}
