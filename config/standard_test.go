package config_test

import (
	"testing"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
)

// A profile that extends standard inherits these expressions, whatever its resume looks like.
func TestStandardSaysNothingFalseOfAnotherProductsResume(t *testing.T) {
	profile, err := config.Load("standard")
	if err != nil {
		t.Fatal(err)
	}
	for _, reply := range []string{`{"isPublic":true}`, `{"isPublic":true,"data":"{}"}`, `{"isPublic":true,"data":{"content":[]}}`} {
		result, err := profile.Tools.Find("update_resume").Result.Run(t.Context(), expr.Decode([]byte(reply)), expr.Vars{Args: map[string]any{"isPublic": true}})
		if members, _ := result.(map[string]any); err != nil || members["public"] != nil {
			t.Errorf("sharing %s gives %v and %v", reply, result, err)
		}
	}
	for _, rule := range profile.Documents.Find("resume").Warnings {
		for _, value := range []string{`"Hi"`, `["Go"]`, `[{"isVisible":true}]`} {
			result, err := rule.When.Run(t.Context(), expr.Decode([]byte(value)), expr.Vars{Document: map[string]any{}, Path: []any{"content", "skills"}})
			if err != nil || result == true {
				t.Errorf("%s on %s, in a resume with no order of sections, gives %v and %v", rule.Name, value, result, err)
			}
		}
	}
}
