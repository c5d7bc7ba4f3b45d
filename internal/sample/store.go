package sample

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the "sqlite" driver
)

const layout = `
PRAGMA busy_timeout = 5000;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS records (
	kind TEXT NOT NULL, id TEXT NOT NULL, owner TEXT NOT NULL, parent TEXT NOT NULL, body BLOB NOT NULL,
	PRIMARY KEY (kind, id));
CREATE INDEX IF NOT EXISTS children ON records (owner, parent, kind);`

func openDatabase(dir string) (*sql.DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("the sample's data folder cannot be made: %w", err)
	}
	file := filepath.Join(dir, "sample.db")
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(file))
	if err != nil {
		return nil, err
	}
	// With one connection, transactions queue instead of failing as busy.
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(layout); err != nil {
		db.Close()
		return nil, fmt.Errorf("the sample's database %s cannot be opened: %w", file, err)
	}
	return db, nil
}

// call is one request's transaction, and who it acts for.
type call struct {
	tx      *sql.Tx
	request *http.Request
	header  http.Header // of the reply
	user    account
	key     string // the id of the API key that authorized it; "" for a browser session
}

// transact keeps all that work wrote, or none of it.
func (p *Product) transact(c *call, work func() error) error {
	var err error
	if c.tx, err = p.db.Begin(); err != nil {
		return err
	}
	defer c.tx.Rollback() //nolint:errcheck // it fails only after the commit
	if err := work(); err != nil {
		return err
	}
	return c.tx.Commit()
}

// table is one kind of record, stored as JSON. Its text names the kind in errors.
type table[T any] string

// find returns anyone's record, and its owner.
func (t table[T]) find(c *call, id string) (record T, owner string, err error) {
	var body []byte
	err = c.tx.QueryRow(`SELECT owner, body FROM records WHERE kind = ? AND id = ?`, string(t), id).Scan(&owner, &body)
	if errors.Is(err, sql.ErrNoRows) {
		return record, "", t.missing()
	}
	if err == nil {
		err = json.Unmarshal(body, &record)
	}
	return record, owner, err
}

// get returns one of the caller's records. Another user's reads as missing.
func (t table[T]) get(c *call, id string) (T, error) {
	record, owner, err := t.find(c, id)
	if err == nil && owner != c.user.ID {
		return *new(T), t.missing()
	}
	return record, err
}

// getOrZero is get for a record that need not exist yet.
func (t table[T]) getOrZero(c *call, id string) (T, error) {
	record, err := t.get(c, id)
	if isMissing(err) {
		err = nil
	}
	return record, err
}

// requested returns the caller's record that the path's {id} names.
func (t table[T]) requested(c *call) (T, error) { return t.get(c, c.request.PathValue("id")) }

func (t table[T]) missing() error {
	return refuse(http.StatusNotFound, "NOT_FOUND", "There is no such %s.", string(t))
}

// list returns the caller's records below parent ("" for none), newest first.
func (t table[T]) list(c *call, parent string) ([]T, error) {
	rows, err := c.tx.Query(`SELECT body FROM records WHERE owner = ? AND parent = ? AND kind = ? ORDER BY rowid DESC`,
		c.user.ID, parent, string(t))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	records := []T{}
	for rows.Next() {
		var body []byte
		var record T
		if err := errors.Join(rows.Scan(&body), json.Unmarshal(body, &record)); err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, rows.Err()
}

// put stores a record of the caller's.
func (t table[T]) put(c *call, parent, id string, record T) error {
	body, err := encode(record)
	if err == nil {
		_, err = c.tx.Exec(`INSERT INTO records VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body`,
			string(t), id, c.user.ID, parent, body)
	}
	return err
}

// remove deletes a record of the caller's, and those below it.
func (t table[T]) remove(c *call, id string) error {
	_, err := c.tx.Exec(`DELETE FROM records WHERE owner = ?1 AND (kind = ?2 AND id = ?3 OR parent = ?3)`, c.user.ID, string(t), id)
	return err
}

// trim deletes all but the newest records below parent.
func (t table[T]) trim(c *call, parent string, keep int) error {
	_, err := c.tx.Exec(`DELETE FROM records WHERE rowid IN (
		SELECT rowid FROM records WHERE owner = ? AND parent = ? AND kind = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
		c.user.ID, parent, string(t), keep)
	return err
}

// encode is json.Marshal without HTML escaping, so that text is stored as it was sent.
func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// newID returns 80 random bits as text.
func newID() string { return strings.ToLower(rand.Text()[:16]) }

// stamp is a time in UTC to the millisecond. Stamps sort as text.
type stamp string

func stampOf(t time.Time) stamp { return stamp(t.UTC().Format("2006-01-02T15:04:05.000Z")) }

func now() stamp { return stampOf(time.Now()) }

func (s stamp) time() time.Time {
	t, _ := time.Parse(time.RFC3339, string(s))
	return t
}

// next is now, but always later than s, so that no two writes share a version.
func (s stamp) next() stamp { return max(now(), stampOf(s.time().Add(time.Millisecond))) }
