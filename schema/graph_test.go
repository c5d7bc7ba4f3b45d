package schema

import (
	"sync"
	"testing"
)

// Gateways compile their schemas side by side, which the race detector watches here.
func TestSchemasCompileSideBySide(t *testing.T) {
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			s, err := Compile([]byte(`{"properties":{"a":{}},"additionalProperties":false}`))
			if err != nil || len(s.Validate([]byte(`{"a":1,"b":2}`))) != 1 {
				t.Errorf("the closed object is not enforced: %v", err)
			}
		})
	}
	group.Wait()
}
