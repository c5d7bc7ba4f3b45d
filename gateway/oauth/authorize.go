package oauth

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// request is an authorization request (RFC 6749 section 4.1.1) whose client and
// redirect URI are sound.
type request struct {
	query    url.Values
	client   *client
	redirect string
	// asked is the scope parameter's words, and scopes is what is offered for them.
	asked, scopes []string
}

// readRequest checks the client and redirect URI. Until both are known to be
// good a fault gets a page, never a redirect (RFC 6749 section 4.1.2.1).
func (s *Server) readRequest(ctx context.Context, rawQuery string) (*request, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, invalid("invalid_request", "The address that the app opened is malformed: its query is not URL-encoded.")
	}
	if refused := checkOnce(query, "client_id", "redirect_uri"); refused != nil {
		return nil, refused
	}
	c, err := s.findClient(ctx, query.Get("client_id"))
	if err != nil {
		return nil, err
	}
	q := &request{query: query, client: c, redirect: query.Get("redirect_uri"), asked: strings.Fields(query.Get("scope"))}
	if q.redirect == "" && len(c.Redirects) == 1 {
		q.redirect = c.Redirects[0]
	}
	if !slices.ContainsFunc(c.Redirects, func(uri string) bool { return sameRedirect(uri, q.redirect) }) {
		return nil, invalid("invalid_request", "The app asked to send you to an address (its redirect_uri) that it has not registered. Nothing was shared with it.").
			titled("This link cannot be trusted")
	}
	q.scopes = s.wanted(q.asked)
	return q, nil
}

// check finds the faults that are reported to the client.
func (s *Server) check(q *request) *refusal {
	if refused := checkOnce(q.query, "response_type", "scope", "state", "code_challenge", "code_challenge_method"); refused != nil {
		return refused
	}
	challenge := q.query.Get("code_challenge")
	switch {
	case q.query.Get("response_type") == "":
		return invalid("invalid_request", "response_type is missing. It must be code.")
	case q.query.Get("response_type") != "code":
		return invalid("unsupported_response_type", "response_type must be code.")
	case q.query.Get("code_challenge_method") != "S256":
		return invalid("invalid_request", "PKCE is required, with code_challenge_method S256.")
	case len(challenge) != secretLength || !urlSafe(challenge):
		return invalid("invalid_request", "code_challenge must be the verifier's SHA-256 in base64url, without padding.")
	case len(q.query.Get("scope")) > maxScope:
		return invalid("invalid_scope", "scope is longer than %d bytes.", maxScope)
	}
	return s.checkResource(q.query)
}

// page returns the request's own path, below the gateway's URL.
func (q *request) page() string { return authorizePath + "?" + q.query.Encode() }

// proven reports whether a code for this request is of use only to the client
// that it names. Any app on a device can pose as a public client that is called
// back there (RFC 8252 section 8.6).
func (q *request) proven() bool { return q.client.Secret != "" || !destinationOf(q.redirect).Local }

// response returns the URL that answers the client, with the issuer (RFC 9207).
func (s *Server) response(q *request, values url.Values) string {
	values.Set("iss", s.issuer)
	if q.query.Has("state") {
		values.Set("state", q.query.Get("state"))
	}
	separator := "?"
	if strings.Contains(q.redirect, "?") {
		separator = "&"
	}
	return q.redirect + separator + values.Encode()
}

func (s *Server) errorResponse(q *request, r *refusal) string {
	return s.response(q, url.Values{"error": {r.code}, "error_description": {r.Text}})
}

// report tells the client of its fault. Anyone can register a website, so the
// user is not sent on to one unasked: that would make this an open redirector
// (RFC 9700 section 4.11.2).
func (s *Server) report(w http.ResponseWriter, q *request, r *refusal) error {
	target, to := s.errorResponse(q, r), destinationOf(q.redirect)
	if q.client.configured || to.Local {
		redirect(w, target)
		return nil
	}
	return invalid(r.code, "%s (%s)", r.Text, r.code).titled("The app’s request is not valid").offering("Return to "+to.Name, target)
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) error {
	q, err := s.readRequest(r.Context(), r.URL.RawQuery)
	if err != nil {
		return err
	}
	if refused := s.check(q); refused != nil {
		return s.report(w, q, refused)
	}
	p, err := s.login.identify(r)
	if err != nil {
		return err
	}
	if p == nil {
		return s.login.begin(w, r, visit{back: q.page(), client: q.client.Name})
	}
	g, err := s.load(r.Context(), addressOf(p.User, grantFolder, q.client.id), "")
	if err != nil {
		return err
	}
	ticked := s.harmless(q.scopes)
	if len(g.Connections) > 0 && q.proven() && sameRedirect(g.Redirect, q.redirect) {
		if len(minus(q.scopes, g.Remembered)) == 0 && !slices.Contains(strings.Fields(q.query.Get("prompt")), "consent") {
			if err := s.take(r.Context(), "change", p.User, changesPerMinute); err != nil {
				return err
			}
			return s.approve(w, r, q, p, q.scopes)
		}
		ticked = union(ticked, g.Remembered)
	}
	s.showConsent(w, r, q, p, ticked, "")
	return nil
}
