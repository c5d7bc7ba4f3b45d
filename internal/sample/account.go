package sample

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The security schemes, and where each credential travels.
const (
	byKey         = "apiKey"
	bySession     = "session"
	keyHeader     = "x-api-key"
	keyPrefix     = "sample_"
	sessionCookie = "sample_session"
)

// User is an account with a password and an API key that work.
type User struct {
	ID, Email, Password, Key string
}

type account struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	// Credits pay for applications, and Searches for job searches.
	Credits  int `json:"credits"`
	Searches int `json:"searches"`
}

// credential is stored under the hash of its secret. Every secret, passwords
// too, is random and made here, so a fast hash is enough.
type credential struct {
	ID, Name, Hash             string
	Created, LastUsed, Expires stamp
}

const (
	accounts  table[account]    = "user"
	keys      table[credential] = "API key"
	passwords table[credential] = "password"
	sessions  table[credential] = "session"
)

var errUnauthorized = refuse(http.StatusUnauthorized, "UNAUTHORIZED", "The credential is missing, wrong or not good for this operation.")

func hash(parts ...string) string {
	sum := sha256.Sum256(must(encode(parts)))
	return hex.EncodeToString(sum[:])
}

// AddUser makes an empty account.
func (p *Product) AddUser(email string) (user User, err error) {
	c := &call{}
	err = p.transact(c, func() error {
		created, err := c.enrol(email)
		if err != nil {
			return err
		}
		if !created {
			return fmt.Errorf("the sample already has a user %s", email)
		}
		user, err = c.issueCredentials()
		return err
	})
	return user, err
}

// enrol makes the account with this address the caller, creating it if need be.
func (c *call) enrol(email string) (created bool, err error) {
	email = strings.ToLower(email)
	id := hash(email)[:16]
	if c.user, _, err = accounts.find(c, id); !isMissing(err) {
		return false, err
	}
	c.user = account{ID: id, Email: email, Credits: 10, Searches: 3}
	return true, c.saveUser()
}

func (c *call) saveUser() error { return accounts.put(c, "", c.user.ID, c.user) }

// issueCredentials adds a password and a key. Earlier ones stay good.
func (c *call) issueCredentials() (User, error) {
	password := newID()
	if err := passwords.put(c, "", hash(password), credential{Created: now()}); err != nil {
		return User{}, err
	}
	key, err := createKey(c, newKey{Name: "Starter key"})
	return User{ID: c.user.ID, Email: c.user.Email, Password: password, Key: key.Key}, err
}

// redeem makes the owner of a live secret the caller.
func (c *call) redeem(kind table[credential], secret string) (credential, error) {
	found, owner, err := kind.find(c, hash(secret))
	if isMissing(err) || found.Expires != "" && found.Expires < now() {
		return found, errUnauthorized
	}
	if err == nil {
		c.user, _, err = accounts.find(c, owner)
	}
	return found, err
}

// authenticate takes the key if one is sent, so that a key never gains from a cookie beside it.
func (c *call) authenticate(schemes []string) error {
	if secret := c.request.Header.Get(keyHeader); secret != "" {
		key, err := c.redeem(keys, secret)
		if err != nil {
			return err
		}
		if !slices.Contains(schemes, byKey) {
			return refuse(http.StatusForbidden, "FORBIDDEN", "Only a signed-in person can do this, not an API key.")
		}
		c.key = key.ID
		if time.Since(key.LastUsed.time()) < time.Minute {
			return nil
		}
		key.LastUsed = now()
		return keys.put(c, "", key.Hash, key)
	}
	cookie, err := c.request.Cookie(sessionCookie)
	if err != nil || !slices.Contains(schemes, bySession) {
		return errUnauthorized
	}
	if _, err := c.redeem(sessions, cookie.Value); err != nil {
		return err
	}
	return sameOrigin(c.request)
}

// sameOrigin refuses a write that another site made the browser send.
func sameOrigin(r *http.Request) error {
	public := *r
	public.Host = cmp.Or(r.Header.Get("X-Forwarded-Host"), r.Host)
	if new(http.CrossOriginProtection).Check(&public) != nil {
		return refuse(http.StatusForbidden, "FORBIDDEN", "This request came from another site.")
	}
	return nil
}

func getMe(c *call) (account, error) { return c.user, nil }

type newKey struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Key  string `json:"key"`
}

func createKey(c *call, key newKey) (newKey, error) {
	return storeKey(c, key.Name, keyPrefix+rand.Text())
}

func storeKey(c *call, name, secret string) (newKey, error) {
	key := newKey{newID(), name, secret}
	stored := credential{ID: key.ID, Name: key.Name, Hash: hash(key.Key), Created: now()}
	return key, keys.put(c, "", stored.Hash, stored)
}

func deleteKey(c *call) (nothing, error) {
	id := c.request.PathValue("id")
	if c.key != "" && c.key != id {
		return nothing{}, refuse(http.StatusForbidden, "FORBIDDEN", "A key may delete only itself.")
	}
	all, err := keys.list(c, "")
	for _, key := range all {
		if key.ID == id {
			return nothing{}, keys.remove(c, key.Hash)
		}
	}
	return nothing{}, cmp.Or(err, keys.missing())
}
