package event

import (
	"bufio"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/resumegate/resumegate/internal/need"
)

func TestWebhookIsSignedUnderItsHeaderPrefix(t *testing.T) {
	w := newWorld(t, "bolt")
	l := w.node("/operator")
	l.options.HeaderPrefix = "X-Acme"
	w.run(l)
	w.publish(l, bob, "undeclared", "<a&b>%s")
	w.untilBacklog(l, 0)
	d := w.at("/operator")[0]
	sent, _ := strconv.ParseInt(d.header.Get("X-Acme-Timestamp"), 10, 64)
	if !d.signedWith("operator-secret", "X-Acme") || d.signedWith("other", "X-Acme") || d.at.Sub(time.Unix(sent, 0)).Abs() > time.Minute ||
		!strings.Contains(string(d.body), `"user":"bob@example.com","document_id":"<a&b>%s"`) || d.header["Idempotency-Key"] != nil {
		t.Errorf("got %v %s", d.header, d.body)
	}
}

func manual(t *testing.T, pattern string) []string {
	text, err := os.ReadFile("../../docs/events.md")
	must(t, err)
	found := regexp.MustCompile(pattern).FindStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"))
	if found == nil {
		t.Fatalf("the manual has nothing like %s", pattern)
	}
	return found[1:]
}

func TestManualsExampleVerifies(t *testing.T) {
	found := manual(t, `X-Resumegate-Event: (.+)\nX-Resumegate-Timestamp: (.+)\nX-Resumegate-Signature: (.+)\n\n(.+)`)
	d := delivery{Event: Event{ID: found[0]}, body: []byte(found[3]), header: http.Header{
		"X-Resumegate-Event": found[:1], "X-Resumegate-Timestamp": found[1:2], "X-Resumegate-Signature": found[2:3],
	}}
	if !d.signedWith("example-secret", "X-Resumegate") {
		t.Error("the example's signature is wrong")
	}
}

func TestTheExampleReceiverVerifies(t *testing.T) {
	node := exec.Command(need.Program(t, "node"), "../../examples/webhook-receiver.mjs")
	node.Env = append(os.Environ(), "WEBHOOK_SECRET=right", "PORT=0")
	output, err := node.StdoutPipe()
	must(t, errors.Join(err, node.Start()))
	t.Cleanup(func() { _, _ = node.Process.Kill(), node.Wait() })
	lines := bufio.NewScanner(output)
	lines.Scan()
	url := strings.TrimPrefix(lines.Text(), "listening on ")

	w := newWorld(t, "bolt")
	options := w.node().options
	options.Webhooks = []Webhook{{url + "/a", "wrong"}, {url + "/b", "right"}}
	l, err := New(options)
	must(t, err)
	w.run(l)
	w.publish(l, ann, updated, "résumé-1")
	w.until("the wrong secret refused", func() bool { return w.logged(`receiver="webhook 1"`) && w.logged("answered 401") })
	w.untilBacklog(l, 1)
	if w.logged("webhook 2") || !lines.Scan() || lines.Text() != "resume.updated résumé-1" {
		t.Errorf("the receiver printed %q", lines.Text())
	}
}
