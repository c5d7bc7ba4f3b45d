package gateway

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
)

func TestChangedSecretIsReportedUntilTheOldOneIsOutOfUse(t *testing.T) {
	var log bytes.Buffer
	g := newTestGateway(t, &log, false)
	old, changed := secret.NewKey(), secret.NewKey()
	check := func(key secret.Key, complains bool) {
		t.Helper()
		log.Reset()
		g.options.Secret = key
		if err := g.checkSecret(t.Context()); err != nil || strings.Contains(log.String(), "level=ERROR") != complains {
			t.Fatalf("want a complaint: %t; got %v and the log %q", complains, err, &log)
		}
	}
	check(old, false)
	check(changed, true)
	check(changed, true)
	check(old, false)

	err := store.UpdateJSON(t.Context(), g.store, fingerprintKey, func(f *fingerprint, _ *time.Time) error {
		f.Seen = f.Seen.Add(-fingerprintLife)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	check(changed, true)
	check(changed, false)
	check(old, true)
}
