package caddymodule

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/caddyserver/caddy/v2"

	"github.com/resumegate/resumegate/config"
)

const defaultProfile = "standard"

func (h *Handler) usesDefaultProfile() bool { return h.Profile == "" && len(h.Operations) == 0 }

// loadProfile reads the profile and lays the handler's own settings over it.
func (h *Handler) loadProfile() (profile *config.Profile, err error) {
	profile = new(config.Profile)
	if h.Profile != "" || h.usesDefaultProfile() {
		if profile, err = config.Load(cmp.Or(h.Profile, defaultProfile)); err != nil {
			return nil, err
		}
	}
	at := config.Position{File: "mcp_gateway"}
	if err := profile.SetOpenAPI(h.OpenAPI, at); err != nil {
		return nil, err
	}
	for _, operation := range h.Operations {
		if err := profile.AddOperation(operation, at); err != nil {
			return nil, fmt.Errorf("operations: %w", err)
		}
	}
	if len(profile.Tools) == 0 {
		return nil, errors.New("the profile has no tools")
	}
	if login := profile.Login; login != nil {
		for name, value := range login.Headers {
			if login.Headers[name], err = resolve(caddy.NewReplacer(), value); err != nil {
				return nil, login.At.Errorf("login: the header %s: %w", name, err)
			}
		}
	}
	if h.APIKeys == nil {
		return profile, nil
	}
	if page := h.APIKeys.Page; page != "" && !config.IsPage(page) {
		return nil, fmt.Errorf("api_keys: the page %q must start with https://, or with / for a path on the public site", page)
	}
	keys := &profile.Keys
	keys.Header, keys.Page = cmp.Or(h.APIKeys.Header, keys.Header), cmp.Or(h.APIKeys.Page, keys.Page)
	keys.Scheme = cmp.Or(h.APIKeys.Scheme, keys.Scheme)
	if h.APIKeys.Prefix != nil {
		keys.Prefix = *h.APIKeys.Prefix
	}
	if h.APIKeys.Verify != "" {
		keys.At, keys.Check = at, "GET "+strings.TrimPrefix(h.APIKeys.Verify, "GET ")
	}
	if !h.APIKeys.Off && !keys.Verifiable() {
		return nil, errors.New("API keys cannot be taken with no way to verify them: add `verify <path>` to api_keys")
	}
	return profile, nil
}
