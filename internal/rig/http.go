package rig

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Reply is an HTTP reply, read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Get looks up a gjson path in the body.
func (r Reply) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

func (r Reply) String() string { return fmt.Sprintf("%d %.2000s", r.Status, r.Body) }

// Want ends the test unless the reply has this status.
func (r Reply) Want(t testing.TB, status int) Reply {
	t.Helper()
	if r.Status != status {
		t.Fatalf("want status %d, got %s", status, r)
	}
	return r
}

var browserless = &http.Client{
	Transport: &http.Transport{
		// A reload or a restart closes kept connections, and a POST that meets the
		// closing is not sent again. DisableKeepAlives would say "Connection: close",
		// and a server that refuses such a request unread resets the connection.
		MaxIdleConnsPerHost: -1,
		// Without this, the body follows "Expect: 100-continue" at once.
		ExpectContinueTimeout: time.Hour,
	},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Do makes one request and follows no redirect. Headers are given as names and
// values, and an empty value removes one. A body is labelled as JSON. It is
// safe on any goroutine: a failure is reported and gives status 0.
func Do(t testing.TB, method, url, body string, headers ...string) Reply {
	t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return Reply{}
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i+1] == "" {
			request.Header.Del(headers[i])
		}
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := browserless.Do(request)
	if err != nil {
		t.Error(err)
		return Reply{}
	}
	defer response.Body.Close()
	read, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return Reply{Status: response.StatusCode, Header: response.Header, Body: string(read)}
}
