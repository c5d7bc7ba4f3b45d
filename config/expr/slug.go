package expr

import (
	"errors"

	"github.com/itchyny/gojq"

	"github.com/resumegate/resumegate/internal/slug"
)

// slugFunction is slug(taken). It makes a slug from its input, a name, that is not in the array taken.
var slugFunction = gojq.WithFunction("slug", 1, 1, func(input any, args []any) any {
	name, isText := input.(string)
	list, isArray := args[0].([]any)
	if !isText || !isArray {
		return errors.New("slug needs a name and an array")
	}
	taken := make(map[string]bool, len(list))
	for _, item := range list {
		text, _ := item.(string)
		taken[text] = true
	}
	return slug.Free(name, func(slug string) bool { return taken[slug] })
})
