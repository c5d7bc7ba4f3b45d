package rawjson

import "testing"

func TestMoreValuesThan(t *testing.T) {
	for value, count := range map[string]int{
		`[0,0,0]`: 4, `[[],{},[[]]]`: 5, `{"a":1,"b":{"c":[2]}}`: 5, `["a,[{b","\",,,,",""]`: 4,
	} {
		if MoreValuesThan(value, count) || !MoreValuesThan(value, count-1) {
			t.Errorf("%s is not counted as %d values", value, count)
		}
	}
}
