package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/singleflight"

	"github.com/resumegate/resumegate/gateway/secret"
)

// CredentialEnv is what a credential needs to know of its gateway.
type CredentialEnv struct {
	// Resource is the gateway's public URL, and Upstream the REST API's base URL.
	Resource, Upstream string
	// Secret is the same on every node.
	Secret secret.Key
	Logger *slog.Logger
}

// Credential makes the upstream's headers for callers who have no key of their
// own. They always name the user: otherwise all would act as one account.
type Credential struct {
	fixed      http.Header
	userHeader string
	sources    []*tokenSource
	jwks       []byte
}

// NewCredential makes no request.
func NewCredential(config CredentialConfig, env CredentialEnv) (*Credential, error) {
	c := &Credential{fixed: http.Header{}, userHeader: config.userHeader()}
	var names []string
	if c.userHeader != "" {
		names = append(names, c.userHeader)
	}
	for name, value := range config.Headers {
		// A secret read from a file often ends in a line break.
		if value == nil || strings.TrimSpace(*value) == "" || !httpguts.ValidHeaderFieldValue(strings.TrimSpace(*value)) {
			return nil, fmt.Errorf("the credential header %s needs a value on one line", name)
		}
		c.fixed.Set(name, strings.TrimSpace(*value))
		names = append(names, http.CanonicalHeaderKey(name))
	}
	if err := c.addSources(config, env); err != nil {
		return nil, err
	}
	for _, source := range c.sources {
		names = append(names, source.header)
	}
	taken := map[string]bool{}
	for _, name := range names {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, fmt.Errorf("the credential's %q is not a header's name", name)
		}
		if taken[name] {
			return nil, fmt.Errorf("two parts of the credential set the header %s; drop one, or give it another header", name)
		}
		taken[name] = true
	}
	return c, nil
}

func (c *Credential) addSources(config CredentialConfig, env CredentialEnv) error {
	if endpoint := config.Exchange; endpoint != nil {
		if err := endpoint.check("token exchange"); err != nil {
			return err
		}
		c.addSource(authorization, func(c *Caller) string { return c.Ticket }, endpoint.exchange, env)
	}
	if endpoint := config.ClientCredentials; endpoint != nil {
		if err := endpoint.check("client credentials"); err != nil {
			return err
		}
		c.addSource(authorization, func(*Caller) string { return "" }, endpoint.clientCredentials, env)
	}
	if config.Assertion != nil {
		signer, err := newAsserter(*config.Assertion, env)
		if err != nil {
			return err
		}
		c.jwks = signer.jwks
		c.addSource(config.Assertion.header(), assertionOf, signer.sign, env)
	}
	return nil
}

func (c *Credential) addSource(header string, identity func(*Caller) string, obtain func(context.Context, *Caller) (string, time.Duration, error), env CredentialEnv) {
	c.sources = append(c.sources, &tokenSource{
		header: header, identity: identity, obtain: obtain, logger: env.Logger,
		tokens: newCache[digest, heldToken](knownTokens),
	})
}

// JWKS returns the key set that verifies the assertion, or nil if there is none.
func (c *Credential) JWKS() []byte { return c.jwks }

func (c *Credential) header(ctx context.Context, caller *Caller) (http.Header, error) {
	if caller.Subject == "" {
		return nil, errors.New("the caller has no subject, so the upstream cannot be told who is calling")
	}
	header := maps.Clone(c.fixed)
	if c.userHeader != "" {
		header[c.userHeader] = []string{escapeSubject(caller.Subject)}
	}
	for _, source := range c.sources {
		value, err := source.value(ctx, caller)
		if err != nil {
			return nil, err
		}
		header[source.header] = value
	}
	return header, nil
}

// discard drops the tokens that the upstream has refused, so that the next call gets new ones.
func (c *Credential) discard(caller *Caller) {
	for _, source := range c.sources {
		source.tokens.Remove(digestOf(source.identity(caller)))
	}
}

// escapeSubject percent-encodes only what a header would change or split, so
// that usual ids and e-mail addresses arrive as they are, and no two alike.
func escapeSubject(subject string) string {
	var escaped strings.Builder
	escaped.Grow(len(subject))
	for i := range len(subject) {
		if b := subject[i]; b == '%' || b == ',' || !visible(subject[i:i+1]) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// tokenMargin is how long before its end a token is replaced.
const tokenMargin = 30 * time.Second

// tokenSource fills one header with a token that is kept until near its end.
type tokenSource struct {
	header string
	// identity is the same for callers who may share a token.
	identity func(*Caller) string
	obtain   func(context.Context, *Caller) (token string, life time.Duration, err error)
	logger   *slog.Logger

	tokens *lru.Cache[digest, heldToken]
	flight singleflight.Group
}

type heldToken struct {
	value []string
	renew time.Time
}

func (s *tokenSource) value(ctx context.Context, caller *Caller) ([]string, error) {
	sum := digestOf(s.identity(caller))
	if held, ok := s.tokens.Get(sum); ok && now().Before(held.renew) {
		return held.value, nil
	}
	value, err, _ := s.flight.Do(string(sum[:]), func() (any, error) {
		if held, ok := s.tokens.Get(sum); ok && now().Before(held.renew) {
			return held.value, nil
		}
		// Others wait for this token, so one client's hang-up does not end the request.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), issuerTimeout)
		defer cancel()
		token, life, err := s.obtain(ctx, caller)
		if err != nil {
			if !errors.Is(err, ErrRejected) {
				s.logger.ErrorContext(ctx, "no credential for the upstream", "error", err)
			}
			return nil, err
		}
		held := heldToken{value: headerValue(s.header, "", token), renew: now().Add(life - min(tokenMargin, life/2))}
		s.tokens.Add(sum, held)
		return held.value, nil
	})
	if err != nil {
		return nil, err
	}
	return value.([]string), nil
}
