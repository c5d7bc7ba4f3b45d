package rawjson

import (
	"crypto/sha256"
	"encoding/base32"
	"strconv"
)

const (
	// ShortIDLength is the length of an id's short form, which holds 30 bits.
	ShortIDLength = 6
	// maxUnshortened is the length of the longest id that is its own short form.
	maxUnshortened = 10
)

// shortIDEncoding has the alphabet of Crockford's base 32, which avoids letters that look like digits.
var shortIDEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz")

// ShortID returns the short form of an id. It is a hash and not a part of the id,
// since ids may share any part: those made from the time share their start, and
// those made by hand their end. It depends on no other item, so it does not come
// to mean another once its own is removed.
func ShortID(id string) string {
	if len(id) <= maxUnshortened {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return shortIDEncoding.EncodeToString(sum[:5])[:ShortIDLength]
}

// ShortTokens returns the Token of each item, with the short form of its id unless another item has that too.
func ShortTokens(items []Item) []string {
	tokens, uses := make([]string, len(items)), map[string]int{}
	for i, item := range items {
		if tokens[i] = strconv.Itoa(i); item.ID != "" {
			tokens[i] = "@" + ShortID(item.ID)
		}
		uses[tokens[i]]++
	}
	for i, item := range items {
		if uses[tokens[i]] > 1 {
			tokens[i] = item.Token(i)
		}
	}
	return tokens
}
