package oauth

import (
	"strings"

	"github.com/resumegate/resumegate/gateway/auth"
	"github.com/resumegate/resumegate/gateway/secret"
)

// The folders of a user's records.
const (
	grantFolder   = "grant"
	keyFolder     = "key"
	browserFolder = "browser"
	mintedFolder  = "minted"
)

// The prefixes of what is issued. Each is taken only for its own purpose.
const (
	codePrefix    = auth.TokenPrefix + "ac_"
	accessPrefix  = auth.TokenPrefix + "at_"
	refreshPrefix = auth.TokenPrefix + "rt_"
	keyPrefix     = auth.TokenPrefix + "key_"
	browserPrefix = auth.TokenPrefix + "br_"
)

const (
	// secretLength is the length of secret.Hash, and of secret.Token's random part.
	secretLength = 43
	// idLength is the length of secret.ID's random part.
	idLength = 16
)

// address is where a grant is stored. Every token spells out its grant's
// address, ahead of its secret, which spares an index and a second read.
type address struct{ user, folder, id string }

// addressOf returns the address of a user's record for a client, or another name.
func addressOf(user, folder, name string) address {
	return address{secret.Hash(user), folder, secret.Hash(name)[:idLength]}
}

func (a address) key() string { return "oauth/" + a.user + "/" + a.folder + "/" + a.id }

// folderOf returns the prefix of the keys in one of a user's folders.
func folderOf(user, folder string) string { return address{secret.Hash(user), folder, ""}.key() }

// stem returns how a token for this address starts.
func (a address) stem(prefix string) string { return prefix + a.user + a.id }

// locate reverses stem, and returns the rest of the token too.
func locate(token, prefix, folder string) (at address, rest string, ok bool) {
	text, ok := strings.CutPrefix(token, prefix)
	if !ok || len(text) < 2*secretLength+idLength || !urlSafe(text) {
		return address{}, "", false
	}
	return address{text[:secretLength], folder, text[secretLength:][:idLength]}, text[secretLength+idLength:], true
}

// urlSafe reports whether text is all in the base64url alphabet.
func urlSafe(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	})
}
