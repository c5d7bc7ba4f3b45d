package check

import (
	"cmp"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/gateway/auth"
)

const fixVerifier = "Name a GET that answers 2xx to a live key and 401 to any other, as keys.check in the profile or `api_keys { verify <path> }`."

// whyNoKeys says why no key can be tried, or is "".
func (t *trial) whyNoKeys() string {
	switch {
	case !t.Options.Profile.Keys.Verifiable():
		return "This gateway takes none of the product's keys."
	case !t.reached || t.surface == nil:
		return "It needs the upstream and its operations."
	}
	return ""
}

// madeUpKey has the product's prefix and a real key's length, so that it is
// refused for being unknown and not for its form.
func (t *trial) madeUpKey() string {
	key := t.Options.Profile.Keys.Prefix + rand.Text()
	return key + strings.Repeat("0", max(0, len(t.Key)-len(key)))
}

func (t *trial) badKey() Line {
	if reason := t.whyNoKeys(); reason != "" {
		return skip("%s", reason)
	}
	// A known key is put to the check alone. If that took any key, a revoked one would live on.
	spec := t.Options.Profile.Keys
	if spec.Check != "" {
		spec.Identify = ""
	}
	keys, err := t.Gateway.Verifier(spec)
	if err == nil {
		_, err = t.owner(keys, t.madeUpKey())
	}
	switch name := cmp.Or(spec.Check, spec.Identify); {
	case err == nil:
		return fail("%s accepts a made-up key, so it cannot keep out a stranger or a revoked key.", name).fix(fixVerifier)
	case errors.Is(err, auth.ErrRejected):
		return pass("%s refuses a made-up key.", name)
	}
	return unverified(err)
}

func (t *trial) goodKey() Line {
	if reason := t.whyNoKeys(); reason != "" {
		return skip("%s", reason)
	}
	if t.Key == "" {
		return skip("It needs --key.")
	}
	spec := t.Options.Profile.Keys
	keys, err := t.Gateway.Verifier(spec)
	if err == nil {
		t.user, err = t.owner(keys, t.Key)
	}
	if errors.Is(err, auth.ErrRejected) {
		sent := keys.Header("<key>")
		header := slices.Collect(maps.Keys(sent))[0]
		return fail("With --key, %v.", err).
			fix("Give a live key of the product. If this is one, correct keys.header (now %s), keys.scheme, keys.prefix or keys.subject. The product got `%[1]s: %s`.", header, sent[header][0])
	}
	if err != nil {
		return unverified(err)
	}
	if t.keys = keys; spec.Identify == "" {
		return pass("--key works. With no keys.identify, each key counts as a user of its own.")
	}
	return pass("--key works, and belongs to the user %s.", t.user)
}

// owner verifies a key as one that a client has sent, and returns its user.
func (t *trial) owner(keys *auth.Keys, key string) (string, error) {
	owner, err := keys.Verify(t.ctx, key, "check")
	return owner.User, err
}

// unverified is the line for an answer that says nothing about a key.
func unverified(err error) Line {
	line := fail("Keys cannot be verified: %v.", err)
	if _, limited := errors.AsType[*auth.Throttled](err); limited {
		return line.fix("Wait, and run this again.")
	}
	return line.fix(fixVerifier + " A path with a leading slash starts at the upstream's origin, any other at its base URL.")
}
