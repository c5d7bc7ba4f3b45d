package tasks

import (
	"fmt"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

// This file has the scripts for the gateway's reactive-resume profile.

func gatewayCreates(jsonResume string) script {
	return func(c *chat) []string {
		c.reliesOn("import_resume", "from the user's text")
		c.call("import_resume", `{"name":%q,"jsonResume":%s}`, newResume, jsonResume)
		return nil
	}
}

// itemWith returns the short id, with its @, of the item of a text view that has these words.
func itemWith(c *chat, read gjson.Result, words string) string {
	found := regexp.MustCompile(`(@\w+)[^@]*` + regexp.QuoteMeta(words)).FindStringSubmatch(read.Get("text").Str)
	if found == nil {
		c.client.T.Fatalf("no item has %q: %s", words, read)
	}
	return found[1]
}

func gatewayTailors(c *chat) []string {
	read := c.call("read_resume", `{"title":%q,"format":"text"}`, mainResume)
	copied := c.call("duplicate_resume", `{"id":%s,"name":%q}`, read.Get("id").Raw, newResume)
	c.reliesOn("duplicate_resume", "with no new read and no base")
	operations := tailoring(itemWith(c, read, leadingSkill), itemWith(c, read, weakProject))
	c.call("apply_resume_patch", `{"id":%s,"operations":%s}`, copied.Get("id").Raw, rawjson.Array(operations))
	return nil
}

func gatewayRewords(c *chat) []string {
	c.reliesOn("read_resume", "/sections/{experience,")
	read := c.call("read_resume", `{"title":%q,"paths":["/sections/experience"],"format":"text"}`, mainResume)
	rig.Contains(c.client.T, read.Get("text").Str, oldWording)
	c.call("apply_resume_patch", `{"id":%s,"base":%s,"operations":[{"op":"replace_text","path":"","find":%q,"value":%q}]}`,
		read.Get("id").Raw, read.Get("base").Raw, oldWording, newWording)
	return nil
}

// patchEach lists the resumes, and sends the same operation to each.
func patchEach(c *chat, operation string) {
	for _, id := range c.call("list_resumes", "{}").Get("resumes.#.id").Array() {
		c.call("apply_resume_patch", `{"id":%s,"operations":[%s]}`, id.Raw, operation)
	}
}

func gatewayRenames(c *chat) []string {
	c.reliesOn("apply_resume_patch", "replace_text, which needs no read")
	patchEach(c, fmt.Sprintf(`{"op":"replace_text","path":"","find":%q,"value":%q,"all":true}`, oldEmployer, newEmployer))
	return nil
}

func gatewaySetsPhone(c *chat) []string {
	c.reliesOn("read_resume", "/basics/{", "phone")
	c.reliesOn("apply_resume_patch", "unless you only set")
	patchEach(c, replaceString("/basics/phone", newPhone))
	return nil
}

func gatewayUndoes(c *chat) []string {
	edit := gjson.Parse(c.lastResult())
	c.call("undo_resume_edit", `{"id":%s,"undo":[%s]}`, edit.Get("id").Raw, edit.Get("undo").Raw)
	return nil
}

func gatewayCompares(c *chat) []string {
	list := c.call("list_resumes", "{}").Get("resumes")
	c.call("diff_resumes", `{"id":%q,"otherId":%q}`, idOf(list, mainResume), idOf(list, toolsResume))
	return nil
}

func gatewayFinds(word string) script {
	return func(c *chat) (names []string) {
		for _, title := range c.call("search_resumes", `{"query":%q}`, word).Get("resumes.#.title").Array() {
			names = append(names, title.Str)
		}
		return names
	}
}

// gatewayFits takes the first two steps of the guide's "To fit one page".
func gatewayFits(c *chat) []string {
	c.reliesOn("get_resume_editing_guide", "design")
	c.call("get_resume_editing_guide", "{}")
	rig.Contains(c.client.T, c.lastResult(), "Move all the sections into the first item", "lineHeight to 1.2 and fontSize to 9", "gapY (between items) to 3", "sections) to 10")
	read := c.call("read_resume", `{"title":%q,"paths":["/metadata"]}`, twoPageResume)
	pages := read.Get("parts./metadata.layout.pages")
	c.call("apply_resume_patch", `{"id":%s,"base":%s,"operations":%s}`, read.Get("id").Raw, read.Get("base").Raw, rawjson.Array([]string{
		replace("/metadata/layout/pages", fmt.Sprintf(`[{"main":%s,"sidebar":%s}]`, pages.Get("#.main|@flatten").Raw, pages.Get("#.sidebar|@flatten").Raw)),
		replace("/metadata/typography/body/lineHeight", "1.2"),
		replace("/metadata/typography/body/fontSize", "9"),
		replace("/metadata/page/gapY", "3"),
		replace("/metadata/page/marginY", "10"),
	}))
	rig.Equal(c.client.T, "pages in the view", c.call("view_resume", `{"id":%s}`, read.Get("id").Raw).Get("pages.#").Int(), 1)
	return nil
}
