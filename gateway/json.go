package gateway

import (
	"net/http"
	"strconv"

	"github.com/segmentio/encoding/json"
)

var (
	typeJSON = []string{"application/json"}
	noStore  = []string{"no-store"}
)

// unmarshal matches names by exact case, as the SDK does, and its result points into data.
func unmarshal[T any](data []byte, into *T) bool {
	rest, err := json.Parse(data, into, json.DontMatchCaseInsensitiveStructFields|json.DontCopyRawMessage)
	return err == nil && len(rest) == 0
}

// marshal is for the gateway's own types, which always encode.
func marshal[T any](value T) []byte {
	data, err := json.Append(nil, value, json.SortMapKeys|json.TrustRawMessage)
	if err != nil {
		panic(err)
	}
	return data
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	if len(body) > 0 {
		w.Header()["Content-Type"] = typeJSON
		w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // Nobody is left to tell if this fails.
}
