package oauth

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
)

const clientPrefix = "client_"

var (
	authMethods = []string{"none", "client_secret_basic", "client_secret_post"}
	grantTypes  = []string{"authorization_code", "refresh_token"}
)

// metadata is what a client says of itself (RFC 7591 section 2), in a
// registration or a metadata document, and what a registration is answered with.
type metadata struct {
	ID            string   `json:"client_id"`
	IssuedAt      int64    `json:"client_id_issued_at,omitempty"`
	Secret        string   `json:"client_secret,omitempty"`
	SecretExpires *int64   `json:"client_secret_expires_at,omitempty"`
	Name          string   `json:"client_name"`
	Redirects     []string `json:"redirect_uris"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
	AuthMethod    string   `json:"token_endpoint_auth_method"`
	AuthMethods   []string `json:"token_endpoint_auth_methods_supported,omitempty"`
}

// parse reads what a client sent. Its error finishes a sentence about that text.
func (m *metadata) parse(body []byte) error {
	// RFC 8259 section 8.1 lets a parser ignore a byte-order mark.
	err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), m)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("has a value of the wrong type in %s", wrong.Field)
	} else if err != nil {
		return errors.New("is not a JSON object of client metadata in UTF-8")
	}
	return nil
}

// method returns the client's most preferred of our ways to authenticate, or "".
func (m *metadata) method(ours []string, unstated string) string {
	for _, method := range append([]string{cmp.Or(m.AuthMethod, unstated)}, m.AuthMethods...) {
		if slices.Contains(ours, method) {
			return method
		}
	}
	return ""
}

func (m *metadata) name() string { return cmp.Or(cleanName(m.Name, maxName), "Unnamed app") }

// register serves RFC 7591. The client ID is the sealed registration, so
// registrations take no room, and last as long as a client keeps one.
func (s *Server) register(w http.ResponseWriter, r *http.Request) error {
	if err := s.take(r.Context(), "register", auth.Address(r), registrationsPerMinute); err != nil {
		return err
	}
	var m metadata
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return unreadable(err, "invalid_client_metadata", "sent whole")
	}
	if err := m.parse(body); err != nil {
		return invalid("invalid_client_metadata", "The request's body %s. See RFC 7591, section 2.", err)
	}
	if len(m.Redirects) == 0 || len(strings.Join(m.Redirects, "")) > maxRedirects {
		return invalid("invalid_redirect_uri", "redirect_uris must list at least one URI, and at most %d bytes in all.", maxRedirects)
	}
	for i, uri := range m.Redirects {
		if err := checkRedirect(uri); err != nil {
			return invalid("invalid_redirect_uri", "redirect_uris[%d] is refused: %s.", i, err)
		}
	}
	if len(m.GrantTypes) > 0 && !slices.Contains(m.GrantTypes, "authorization_code") ||
		len(m.ResponseTypes) > 0 && !slices.Contains(m.ResponseTypes, "code") {
		return invalid("invalid_client_metadata", "grant_types must include authorization_code, and response_types must include code.")
	}
	reply := metadata{
		IssuedAt: s.now().Unix(), Name: m.name(), Redirects: m.Redirects, GrantTypes: grantTypes, ResponseTypes: []string{"code"},
		AuthMethod: m.method(authMethods, "client_secret_basic"),
	}
	c := client{Name: reply.Name, Redirects: reply.Redirects}
	switch reply.AuthMethod {
	case "":
		return invalid("invalid_client_metadata", "token_endpoint_auth_method must be one of %s.", strings.Join(authMethods, ", "))
	case "none":
	default:
		reply.Secret, reply.SecretExpires = secret.Token(auth.TokenPrefix+"cs_"), new(int64)
		c.Secret = secret.Hash(reply.Secret)
	}
	reply.ID = clientPrefix + seal(s.o.Secret, s.issuer+registerPath, c)
	writeJSON(w, http.StatusCreated, reply)
	return nil
}
