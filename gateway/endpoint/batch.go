package endpoint

import (
	"bytes"
	"encoding/json"
	"net/http"
	"time"

	"github.com/resumegate/resumegate/gateway/inflight"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	maxBatch = 32
	// maxBatchReply is the size of the replies after which a batch's other messages are not run.
	maxBatchReply = 4 << 20
)

// serveBatch answers a batch's messages one after another. Each goes through
// the steps of a call from admission on, as if it had come alone.
func (e *Endpoint) serveBatch(whole *call, body []byte) reply {
	messages, err := splitBatch(body, whole.request.Header.Get(versionHeader))
	if err != nil {
		answer := e.refuse(whole, e.confirmKey(whole, err))
		e.audit(whole, answer)
		return answer
	}
	var replies []json.RawMessage
	size := 0
	for i, body := range messages {
		if i > 0 && whole.ctx.Err() != nil {
			break // The client has gone.
		}
		c := &call{ctx: whole.ctx, request: whole.request, id: whole.id, start: time.Now(), arena: whole.arena, hold: whole.hold, caller: whole.caller}
		c.message.ID = json.RawMessage(rawjson.Get(string(body), "id"))
		answer, err := reply{}, error(nil)
		if size > maxBatchReply {
			err = invalid("The batch's replies are too large already, so this was not run. Send it by itself.")
		} else if i > 0 { // The first was counted with the request.
			err = e.countCall(c)
		}
		if err == nil {
			answer, err = e.dispatch(c, body)
		}
		if err == nil && answer.contentType != nil {
			err = invalid("This is answered with a stream, so send it by itself.")
		}
		if refusal := inflight.Refusal(c.result.Err); err == nil && refusal != nil {
			err = refusal
		} else if err == nil && c.hold.Take(len(answer.body)) != nil {
			size = maxBatchReply + 1 // There is room for no more, but this one may have written.
		}
		if err = e.confirmKey(c, err); err != nil {
			answer = e.refuse(c, err)
		}
		e.audit(c, answer)
		// A dead credential or an outage refuses the whole request, unless that
		// would hide the reply to an earlier message.
		aboutMessage := answer.status == http.StatusBadRequest || answer.refusal != nil && answer.refusal.Code == codeMissingScope
		if err != nil && (len(messages) == 1 || i == 0 && !aboutMessage) {
			return answer
		}
		if len(answer.body) > 0 {
			replies, size = append(replies, bytes.Clone(answer.body)), size+len(answer.body)
		}
		whole.arena.Release()
	}
	if len(replies) == 0 {
		return reply{status: http.StatusAccepted}
	}
	return reply{status: http.StatusOK, body: rawjson.Marshal(replies)}
}

// splitBatch returns a batch's messages. Only revision 2025-03-26 has batches,
// and its requests have no version header.
func splitBatch(body []byte, version string) (messages []json.RawMessage, err error) {
	switch {
	case !rawjson.Unmarshal(body, &messages):
		return nil, errNotJSON
	case version > batchVersion:
		return nil, invalid("Only protocol version %s has batches.", batchVersion)
	case len(messages) == 0 || len(messages) > maxBatch:
		return nil, invalid("A batch holds 1 to %d messages.", maxBatch)
	}
	return messages, nil
}
