package secret_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/resumegate/resumegate/gateway/secret"
)

func TestSealOpensOnlyWithItsKeyAndPurpose(t *testing.T) {
	token := secret.Token("t_")
	key := secret.KeyOf(token)
	sealed := key.Seal("grant", []byte("product key"))
	if bytes.Contains(sealed, []byte("product key")) {
		t.Fatal("the sealed bytes hold the text")
	}
	if plain, err := secret.KeyOf(token).Open("grant", sealed); err != nil || string(plain) != "product key" {
		t.Fatalf("Open = %q, %v", plain, err)
	}
	for name, attempt := range map[string]struct {
		key     secret.Key
		purpose string
		sealed  []byte
	}{
		"the token's hash": {secret.KeyOf(secret.Hash(token)), "grant", sealed},
		"a derived key":    {key.Derive("other"), "grant", sealed},
		"another purpose":  {key, "link", sealed},
		"cut short":        {key, "grant", sealed[:5]},
	} {
		if _, err := attempt.key.Open(attempt.purpose, attempt.sealed); !errors.Is(err, secret.ErrSeal) {
			t.Errorf("%s: got %v, want ErrSeal", name, err)
		}
	}
}
