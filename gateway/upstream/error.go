package upstream

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/inflight"
)

const (
	maxErrorBody = 256 << 10
	// defaultWait stands in where a 429 does not say how long.
	defaultWait = time.Minute
	maxWait     = 24 * time.Hour
)

// ErrNotSent marks a transport's error as one from before the request left.
var ErrNotSent = errors.New("the request was not sent")

// Error is a call that failed. Its text is fit for a model: it
// holds no address and no stack trace.
type Error struct {
	// path is that of the request, if the reply was not 2xx.
	path string
	// Status is the upstream's status, or what the profile says it really is.
	// It is 0 if no whole answer came.
	Status int
	// Message is the text for the model. It may quote the caller's data, so it
	// does not belong in a log.
	Message string
	// Wait is how long a 429 asks to wait.
	Wait time.Duration
	// Page means that the body was HTML, as from a firewall in front of the API.
	Page bool
	// Reply is the answer as it came, if one did.
	Reply *Reply
	// InSuccess means that the answer was a 2xx. So it is the product's own, and not
	// that of a proxy which gave up while the product was still at work.
	InSuccess bool
	// Cause is the transport's error, for the operator's log.
	Cause error

	// notSent means that the request never left, and so changed nothing.
	notSent bool
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// ForLog says what happened for the operator, with nothing that a body held.
func (e *Error) ForLog() string {
	if e.Cause != nil {
		return e.Cause.Error()
	}
	return fmt.Sprintf("the upstream answered %d", e.Status)
}

// Uncertain reports whether a write may have landed, or may yet.
func (e *Error) Uncertain() bool { return !e.notSent && (e.Status == 0 || e.Status >= 500) }

// Unreachable reports whether the request never reached the upstream.
func (e *Error) Unreachable() bool { return e.Status == 0 && e.notSent }

// noAnswer returns the error for a call that got no whole answer.
func (c *Client) noAnswer(ctx context.Context, cause error) *Error {
	fault := &Error{Cause: cause}
	dial, _ := errors.AsType[*net.OpError](cause)
	switch {
	case errors.Is(cause, ErrNotSent), dial != nil && dial.Op == "dial":
		fault.Message, fault.notSent = "The product cannot be reached right now. Nothing was changed; try again shortly.", true
	case inflight.Refusal(cause) != nil:
		fault.Message = cause.Error()
	case errors.Is(cause, errTooLarge):
		fault.Message = fmt.Sprintf("The product's reply is larger than the limit of %d MiB.", MaxReply>>20)
	case errors.Is(cause, errCoding):
		fault.Message = "The product's reply is compressed with something other than gzip. The operator should turn that off."
	case errors.Is(cause, errTooDeep):
		fault.Message = fmt.Sprintf("The product's reply nests deeper than the limit of %d levels.", maxNesting)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		fault.Message = fmt.Sprintf("The product did not answer within %s.", c.options.Timeout)
	default:
		fault.Message = "The connection to the product broke before its reply was complete."
	}
	return fault
}

// errorAnswer returns the error for an answer other than 2xx. The profile's first
// matching rule words it, or else its status and body do.
func (c *Client) errorAnswer(ctx context.Context, response *http.Response, body []byte) *Error {
	failure := &Error{Status: response.StatusCode, Wait: retryAfter(response.Header), Page: (&Reply{Header: response.Header, Body: body}).IsPage()}
	failure.Reply = &Reply{Status: response.StatusCode, Header: response.Header, Body: body}
	if response.Request != nil {
		failure.path = response.Request.URL.Path
	}
	c.applyRules(ctx, failure, failure.Reply, false)
	return c.worded(failure)
}

// worded completes the message of a failure that has a reply.
func (c *Client) worded(failure *Error) *Error {
	if failure.Message == "" {
		failure.Message = describe(failure.Status, failure.Reply.Body, c.options.Base.Host)
	}
	if failure.Status == http.StatusTooManyRequests {
		if failure.Wait <= 0 {
			failure.Wait = defaultWait
		}
		failure.Message += fmt.Sprintf(" Try again in %.0f seconds.", math.Ceil(failure.Wait.Seconds()))
	}
	return failure
}

// applyRules has the first rule that matches a reply word the failure. If the reply is
// a success so far, only the rules for those are tried.
func (c *Client) applyRules(ctx context.Context, failure *Error, reply *Reply, success bool) (matched bool) {
	if len(c.options.Errors) == 0 {
		return false
	}
	header := reply.Header
	headers := make(map[string]any, len(header))
	for name := range header {
		headers[strings.ToLower(name)] = header.Get(name)
	}
	input := map[string]any{"status": reply.Status, "headers": headers, "body": expr.Decode(reply.Body), "path": failure.path}
	for _, rule := range c.options.Errors {
		if success && !rule.OnSuccess {
			continue
		}
		// A rule written for JSON fails on a body of text, and so does not match it.
		if holds, _ := rule.When.Holds(ctx, input, expr.Vars{}); !holds {
			continue
		}
		if failure.Message = rule.Say; rule.Say == "" && rule.Message != nil {
			if said, _ := rule.Message.Text(ctx, input, expr.Vars{}); said != "" {
				failure.Message = refusedWith(scrub(said, c.options.Base.Host))
			}
		}
		if rule.Status != 0 {
			failure.Status = rule.Status
		}
		if rule.Wait != nil {
			text, _ := rule.Wait.Text(ctx, input, expr.Vars{})
			failure.Wait = max(failure.Wait, seconds(text))
		}
		return true
	}
	return false
}

// retryAfter reads Retry-After (RFC 9110, section 10.2.3) and its common X- twin.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if text == "" {
		text = header.Get("X-Retry-After")
	}
	if date, err := http.ParseTime(text); err == nil {
		return min(time.Until(date), maxWait)
	}
	return seconds(text)
}

func seconds(text string) time.Duration {
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || !(count > 0) {
		return 0
	}
	return time.Duration(min(count, maxWait.Seconds()) * float64(time.Second))
}
