package config

import (
	"regexp"
	"strings"

	"github.com/resumegate/resumegate/config/expr"
)

// Warning is a rule that finds valid content which will not show as meant.
type Warning struct {
	Entry `yaml:"-"`
	// Paths are the values to check, as patterns like those of a Document's HTML.
	Paths []string `yaml:"paths"`
	// Reads are the only parts that When gets, as patterns too. One that starts with a slash
	// is a part of $document. Any other is a part of the value, which is whole if there is none such.
	Reads []string `yaml:"reads"`
	// When gets one value, and its place as $path. It gives true, or else
	// the text that is at fault or a list of such texts.
	When *expr.Expr `yaml:"when"`
	// Say tells what will happen, and the fix.
	Say string `yaml:"say"`
}

// SplitReads returns Reads as pointers into the value, and pointers into the document.
func (w Warning) SplitReads() (inValue, inDocument []string) {
	for _, pattern := range w.Reads {
		if strings.HasPrefix(pattern, "/") {
			inDocument = append(inDocument, pattern)
		} else {
			inValue = append(inValue, "/"+pattern)
		}
	}
	return inValue, inDocument
}

func (c *checker) warnings(document Document) {
	for _, rule := range document.Warnings {
		c.about(rule.At, "the warning "+rule.Name)
		c.must(len(rule.Paths) > 0 && rule.When != nil && rule.Say != "", "it needs paths, when and say")
		for _, pattern := range rule.Paths {
			c.warningPattern("an item of paths", pattern)
		}
		inValue, inDocument := rule.SplitReads()
		for _, pattern := range append(inValue, inDocument...) {
			c.warningPattern("an item of reads", pattern)
		}
		c.must(rule.When == nil || len(inDocument) > 0 || !strings.Contains(rule.When.String(), "$document"),
			"$document holds only what reads lists: add the parts that it needs, each with a leading slash")
	}
}

var indexStep = regexp.MustCompile(`/\d+(/|$)`)

func (c *checker) warningPattern(setting, pattern string) {
	c.pointer(setting, pattern)
	c.must(!indexStep.MatchString(pattern), "%s cannot name an item by its index, since items move: use * in %s", setting, pattern)
}
