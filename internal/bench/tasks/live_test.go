package tasks

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/internal/rig"
)

func startLive(t *testing.T) server {
	origin, key := os.Getenv("RESUMEGATE_BENCH_LIVE_URL"), os.Getenv("RESUMEGATE_BENCH_LIVE_KEY")
	if origin == "" || key == "" {
		t.Skip("opt-in: set RESUMEGATE_BENCH_LIVE_URL to a Reactive Resume of your own, and RESUMEGATE_BENCH_LIVE_KEY to the API key of a user who has no resumes")
	}
	return startGateway(t, origin, key)
}

func TestLiveTheGatewayTakesHalfTheBytes(t *testing.T) {
	gateway := startLive(t)
	product := server{url: gateway.origin + "/mcp", origin: gateway.origin, key: gateway.key, own: true}
	var ours, theirs map[string]cost
	t.Run("gateway", func(t *testing.T) { ours = gateway.runTasks(t) })
	t.Run("product", func(t *testing.T) { theirs = product.runTasks(t) })
	if t.Failed() {
		return
	}

	var table strings.Builder
	table.WriteString("| Task | Calls | Bytes | `_meta` | Its own server: calls | Bytes | Share of its bytes |\n|---|--:|--:|--:|--:|--:|--:|\n")
	row := func(name string, our, their cost) {
		fmt.Fprintf(&table, "| %s | %d | %d | %d |", name, our.calls, our.bytes(), our.meta)
		if their.calls == 0 {
			table.WriteString(" cannot | | |\n")
			return
		}
		fmt.Fprintf(&table, " %d | %d | %.0f%% |\n", their.calls, their.bytes(), 100*float64(our.bytes())/float64(their.bytes()))
	}
	var ourTotal, theirTotal cost
	for _, task := range tasks {
		our, their := ours[task.name], theirs[task.name]
		if row(task.name, our, their); their.calls == 0 {
			continue
		}
		ourTotal.add(our)
		theirTotal.add(their)
		if our.calls > their.calls {
			t.Errorf("%s takes %d calls, and the product's own server %d", task.name, our.calls, their.calls)
		}
	}
	row("All that both can do", ourTotal, theirTotal)
	ourList, ourResumeTools := gateway.newChat(t).toolListBytes()
	theirList, theirResumeTools := product.newChat(t).toolListBytes()
	fmt.Printf("\n%s\n`tools/list` takes %d bytes (%d for the resume tools), and the product's own %d (%d).\n\n",
		&table, ourList, ourResumeTools, theirList, theirResumeTools)
	atMost(t, "bytes in all", ourTotal.bytes(), theirTotal.bytes()/2)
}

// view returns the text of a view of the resume, and saves its pictures if -pictures is set.
func view(c *chat, id, name string) string {
	reply := c.try("view_resume", `{"id":%q,"images":true}`, id)
	rig.Equal(c.client.T, reply.Text(), reply.Succeeded(), true)
	if *pictures == "" {
		return reply.Text()
	}
	for i, data := range reply.Get(`result.content.#(type=="image")#.data`).Array() {
		picture, err := base64.StdEncoding.DecodeString(data.Str)
		if err == nil {
			err = os.WriteFile(filepath.Join(*pictures, fmt.Sprintf("%s-%d.jpg", name, i+1)), picture, 0o600)
		}
		if err != nil {
			c.client.T.Fatal(err)
		}
	}
	return reply.Text()
}

// A view warns of each section that prints with no heading, or does not print.
func TestLiveANewResumeHasItsHeadings(t *testing.T) {
	gateway := startLive(t)
	for name, build := range map[string]script{
		"built":    gatewayCreates(typed),
		"imported": gatewayCreates(exported),
		"patched": func(c *chat) []string {
			id := c.call("create_resume", `{"name":%q}`, newResume).Get("id").Raw
			c.call("apply_resume_patch", `{"id":%s,"operations":%s}`, id, rawjson.Array([]string{
				replaceString("/basics/name", "Ada Quill"),
				replaceString("/summary/content", newSummary),
				replace("/sections/experience/items", `[{"company":"Example Games","position":"Programmer"}]`),
				replace("/sections/education/items", `[{"school":"Example University","degree":"BSc"}]`),
				replace("/sections/skills/items", `[{"name":"C++"}]`),
			}))
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			a, c := openAccount(t, gateway.origin, gateway.key), gateway.newChat(t)
			build(c)
			rig.Equal(t, "the headings", a.stored(newResume).Get("[summary.title,sections.experience.title,sections.education.title,sections.skills.title]").Raw,
				`["Summary","Experience","Education","Skills"]`)
			rig.Lacks(t, view(c, idOf(a.list(), newResume), name), "warnings")
		})
	}
}

func TestLiveTwoPagesAreBroughtToOne(t *testing.T) {
	gateway := startLive(t)
	a, c := openAccount(t, gateway.origin, gateway.key), gateway.newChat(t)
	id := idOf(a.list(), twoPageResume)
	rig.Equal(t, "pages before", a.pages(twoPageResume), 2)
	view(c, id, "before")
	gatewayFits(c)
	rig.Equal(t, "pages after", a.pages(twoPageResume), 1)
	rig.Lacks(t, view(c, id, "after"), "warnings", "cutOff")
}
