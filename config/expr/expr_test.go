package expr_test

import (
	"context"
	"testing"

	"github.com/resumegate/resumegate/config/expr"
)

func TestExpressions(t *testing.T) {
	t.Setenv("RESUMEGATE_TEST_SECRET", "s")
	input := expr.Decode([]byte(`{"big":12345678901234567890123,"round":21000000,"price":1.50,"text":"a private <sentence>"}`))
	for source, want := range map[string]string{
		"[.big, .round, .price, .text]": `[12345678901234567890123,21000000,1.50,"a private <sentence>"]`,
		"env.RESUMEGATE_TEST_SECRET":    "null",
		`error("Say which.")`:           "Say which.",
		".text + 1":                     "the profile's jq expression `.text + 1` does not fit the data it was given",
		"last(repeat(1))":               "a jq expression of the profile ran longer than 1s",
	} {
		parsed, err := expr.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		got, err := parsed.JSON(context.Background(), input, expr.Vars{})
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestAModuleAsWindowsSavesIt(t *testing.T) {
	parsed, err := expr.ParseWith(`include "mine"; f`, func(string) ([]byte, error) { return []byte("\ufeff# Mine.\r\ndef f:\r\n\"é\";\r\n"), nil })
	if err != nil {
		t.Fatal(err)
	}
	if got, err := parsed.Text(t.Context(), nil, expr.Vars{}); got != "é" {
		t.Errorf("got %q, %v", got, err)
	}
}
