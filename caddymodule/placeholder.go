package caddymodule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2"

	"github.com/resumegate/resumegate/gateway/auth"
)

// resolvePlaceholders refuses one that is unknown or empty, since either would
// leave a secret that can be guessed.
func (h *Handler) resolvePlaceholders() (err error) {
	replacer := caddy.NewReplacer()
	for _, value := range h.deploymentValues() {
		if *value, err = resolve(replacer, *value); err != nil {
			return err
		}
	}
	return nil
}

// deploymentValues lists the settings that differ from one deployment to the
// next: secrets, URLs, files and names at an issuer. Braces in any other are text.
func (h *Handler) deploymentValues() []*string {
	values := append([]*string{&h.URL, &h.Upstream, &h.Profile, &h.OpenAPI, &h.Secret}, each(h.AllowOrigins)...)
	if keys := h.APIKeys; keys != nil {
		if values = append(values, &keys.Page); keys.Prefix != nil {
			values = append(values, keys.Prefix)
		}
	}
	if h.OAuth != nil && h.OAuth.Issuer != nil {
		issuer := h.OAuth.Issuer
		values = slices.Concat(values, []*string{&issuer.URL, &issuer.JWKSURL}, each(issuer.Audiences), issuer.Secrets())
		if issuer.Introspection != nil {
			values = append(values, &issuer.Introspection.URL)
		}
	}
	if h.OAuth != nil && h.OAuth.Server != nil {
		server := h.OAuth.Server
		if values = append(values, server.Secrets()...); server.OIDC != nil {
			values = append(values, &server.OIDC.Issuer, &server.OIDC.ClientID)
		}
		for i := range server.Clients {
			values = append(append(values, &server.Clients[i].ID), each(server.Clients[i].RedirectURIs)...)
		}
	}
	if credential := h.Credential; credential != nil {
		if values = append(values, credential.Secrets()...); credential.Assertion != nil {
			values = append(values, &credential.Assertion.Audience)
		}
		for _, endpoint := range []*auth.TokenEndpoint{credential.Exchange, credential.ClientCredentials} {
			if endpoint != nil {
				values = append(values, &endpoint.URL, &endpoint.Audience, &endpoint.Resource)
			}
		}
	}
	if h.Store != nil {
		values = append(values, &h.Store.Bolt, &h.Store.Redis)
	}
	for i := range h.Webhooks {
		values = append(values, &h.Webhooks[i].URL, &h.Webhooks[i].Secret)
	}
	return values
}

func each(list []string) []*string {
	places := make([]*string, len(list))
	for i := range list {
		places[i] = &list[i]
	}
	return places
}

func resolve(replacer *caddy.Replacer, text string) (string, error) {
	// The Caddyfile takes {file.token}, with no slash or dot, for a part of a request's path.
	text = strings.ReplaceAll(text, "{http.request.uri.path.file.", "{file.")
	resolved, err := replacer.ReplaceOrErr(text, true, true)
	if err != nil || resolved == text {
		return resolved, err
	}
	// What an editor adds to a file is no part of the secret.
	if resolved = strings.TrimSpace(strings.ReplaceAll(resolved, "\ufeff", "")); resolved == "" {
		return "", fmt.Errorf("%s is empty", text)
	}
	return resolved, nil
}
