package operations

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

const webhookSecret = "whsec_example"

// receiver follows "Verifying" in docs/events.md, and shares no code with the sender.
type receiver struct {
	t   *testing.T
	url string
	// attempts counts the deliveries that were verified.
	attempts atomic.Int64
	trouble  atomic.Value
	// accepted has each event by its request_id.
	accepted sync.Map
}

func startReceiver(t *testing.T) *receiver {
	c := &receiver{t: t}
	c.answer(nil)
	server := httptest.NewServer(c)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	c.url = server.URL + "/events"
	return c
}

func (c *receiver) line() string { return "webhook " + c.url + " {env.WEBHOOK_SECRET}" }

// answer makes trouble for each delivery, until it is given nil.
func (c *receiver) answer(trouble http.HandlerFunc) { c.trouble.Store(trouble) }

func (c *receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The sender was killed.
	}
	timestamp, id := r.Header.Get("X-Resumegate-Timestamp"), r.Header.Get("X-Resumegate-Event")
	mac := hmac.New(sha256.New, []byte(webhookSecret))
	mac.Write([]byte(timestamp + "." + id + "." + string(body)))
	sent, _ := strconv.ParseInt(timestamp, 10, 64)
	event := gjson.ParseBytes(body)
	if !hmac.Equal([]byte("v1="+hex.EncodeToString(mac.Sum(nil))), []byte(r.Header.Get("X-Resumegate-Signature"))) ||
		time.Since(time.Unix(sent, 0)).Abs() > 5*time.Minute || event.Get("id").Str != id {
		c.t.Errorf("a delivery does not verify: %v %s", r.Header, body)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	trouble := c.trouble.Load().(http.HandlerFunc)
	c.attempts.Add(1)
	if trouble != nil {
		trouble(w, r)
		return
	}
	c.accepted.Store(event.Get("request_id").Str, event)
	w.WriteHeader(http.StatusNoContent)
}

// await returns the event of a request, once it has been accepted.
func (c *receiver) await(request string) (event gjson.Result) {
	c.t.Helper()
	rig.Eventually(c.t, "the webhook of "+request, func() bool {
		found, ok := c.accepted.Load(request)
		event, _ = found.(gjson.Result)
		return ok
	})
	return event
}

func TestWebhookArrivesAfterTwoFailuresAndARestart(t *testing.T) {
	t.Parallel()
	product, hooks := sampletest.Start(t), startReceiver(t)
	hooks.answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	n, r := startNode(t, product, hooks.line()), firstResume(product)
	reply := r.mustAdd(n.as(0), "Juggling")
	rig.Eventually(t, "two failures", func() bool { return hooks.attempts.Load() == 2 })
	n.Kill()
	hooks.answer(nil)
	n.Start()

	event := hooks.await(reply.Header.Get("X-Request-Id"))
	for field, want := range map[string]string{
		"type": "resume.updated", "user": product.Users[0].ID, "tool": "patch_resume",
		"document_id": r.id, "version": gjson.Get(reply.Text(), "version").Str, "status": "succeeded",
	} {
		rig.Equal(t, field, event.Get(field).Str, want)
	}
	rig.Lacks(t, event.Raw, "Juggling", product.Users[0].Key)
	rig.Lacks(t, n.Log(), webhookSecret)
	rig.Equal(t, "the feed's event", api(n, product.Users[0].Key, "GET", "/events", "").Get("items.0").Raw, event.Raw)
	rig.Eventually(t, "an empty backlog", func() bool { return n.metric(`webhook_backlog{gateway=%q}`, publicURL) == "0" })
}

func TestSlowReceiverHoldsUpNoCallAndNoOtherReceiver(t *testing.T) {
	t.Parallel()
	product, slow, quick := sampletest.Start(t), startReceiver(t), startReceiver(t)
	slow.answer(hang)
	n, r := startNode(t, product, slow.line(), quick.line()), firstResume(product)
	for i := range 3 {
		quick.await(r.mustAdd(n.as(0), fmt.Sprint("skill ", i)).Header.Get("X-Request-Id"))
		rig.Eventually(t, "the slow receiver to be busy", func() bool { return slow.attempts.Load() > 0 })
	}
	// Anything that had waited for the slow receiver would have seen its attempt end.
	rig.Lacks(t, n.Log(), "a webhook delivery failed")
	rig.Eventually(t, "a backlog of three", func() bool { return n.metric(`webhook_backlog{gateway=%q}`, publicURL) == "3" })
}
