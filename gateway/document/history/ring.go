package history

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"

	"github.com/resumegate/resumegate/gateway/document/outline"
	"github.com/resumegate/resumegate/gateway/secret"
	"github.com/resumegate/resumegate/gateway/store"
	"github.com/resumegate/resumegate/internal/rawjson"
)

const (
	// A ring has ringSlots slots, and a record takes one for each slotBytes that it starts.
	ringSlots = 2048
	slotBytes = 16 << 10

	baselineRing = "baseline/"
	undoRing     = "undo/"

	// A record's name is its slot, and random bytes that tell it from others that had the slot.
	nameBytes = 6
	nameSize  = nameBytes / 3 * 4
	// undoKeyBytes is the size of the secret in an undo token.
	undoKeyBytes = 16
)

var encoding = base64.RawURLEncoding

// put adds a record to a ring, in place of the oldest. A record starts with its
// name, its document and its credential. content makes the rest.
func (c *Change) put(ring string, used *int, size int, content func(record []byte) []byte) (name string) {
	var id [nameBytes]byte
	binary.BigEndian.PutUint16(id[:], uint16(*used%ringSlots))
	_, _ = rand.Read(id[2:]) // It never fails.
	name, d := encoding.EncodeToString(id[:]), c.document
	record := content(append(rawjson.Borrow(c.ctx, size+nameSize+2*tagSize), name+d.tag+d.credential...))
	for range min(size/slotBytes+1, ringSlots) {
		c.records = append(c.records, store.Record{Key: d.prefix + ring + strconv.Itoa(*used%ringSlots), Value: record, Expires: c.expiry()})
		*used, record = *used+1, nil
	}
	return name
}

// slotKey returns the store key of the slot that a name is for.
func (d *Document) slotKey(ring, name string) string {
	id, err := encoding.DecodeString(name)
	if err != nil || len(id) != nameBytes {
		return d.prefix + ring
	}
	return d.prefix + ring + strconv.Itoa(int(binary.BigEndian.Uint16(id)))
}

// get returns the content of this document's record of that name, or store.ErrNotFound.
func (d *Document) get(ctx context.Context, ring, name string) ([]byte, error) {
	record, err := d.store.Get(ctx, d.slotKey(ring, name))
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(record, []byte(name+d.tag)) {
		return nil, store.ErrNotFound
	}
	return record[nameSize+2*tagSize:], nil
}

// Baseline is an outline of what a caller has seen.
type Baseline struct {
	outline.Outline
	// KeyChanges counts those that the credential had made when the caller saw it.
	KeyChanges int
}

// Append appends the stored form.
func (b Baseline) Append(out []byte) []byte {
	return b.Outline.Append(binary.BigEndian.AppendUint32(out, uint32(b.KeyChanges)))
}

// Size is the length of the stored form.
func (b Baseline) Size() int { return 4 + b.Outline.Size() }

// ParseBaseline reads what Append wrote at the start of data.
func ParseBaseline(data []byte) Baseline {
	return Baseline{Outline: outline.Parse(data[4:]), KeyChanges: int(binary.BigEndian.Uint32(data))}
}

// PutBaseline stores a baseline, and returns its name.
func (c *Change) PutBaseline(baseline Baseline) string {
	return c.put(baselineRing, &c.index.Baselines, baseline.Size(), baseline.Append)
}

// Baseline returns the baseline of that name, or store.ErrNotFound.
func (d *Document) Baseline(ctx context.Context, name string) (Baseline, error) {
	content, err := d.get(ctx, baselineRing, name)
	if err != nil {
		return Baseline{}, err
	}
	return ParseBaseline(content), nil
}

// PutUndo stores an undo record, encrypted. The token that it returns is the only copy of the key.
func (c *Change) PutUndo(plain []byte) (token string) {
	var random [undoKeyBytes]byte
	_, _ = rand.Read(random[:]) // It never fails.
	key := encoding.EncodeToString(random[:])
	sealed := secret.KeyOf(key).Seal(c.document.tag, binary.BigEndian.AppendUint64(slices.Clip(plain), uint64(c.index.Undos)))
	return c.put(undoRing, &c.index.Undos, len(sealed), func(record []byte) []byte { return append(record, sealed...) }) + key
}

// Undo returns the record that a token is for, or store.ErrNotFound. A later record has a higher number.
func (d *Document) Undo(ctx context.Context, token string) (record []byte, number uint64, err error) {
	name, key := splitToken(token)
	sealed, err := d.get(ctx, undoRing, name)
	if err != nil {
		return nil, 0, err
	}
	plain, err := secret.KeyOf(key).Open(d.tag, sealed)
	if err != nil {
		return nil, 0, store.ErrNotFound
	}
	end := len(plain) - 8
	return plain[:end], binary.BigEndian.Uint64(plain[end:]), nil
}

// DeleteUndo deletes the record of a token that Undo has opened.
func (c *Change) DeleteUndo(token string) {
	name, _ := splitToken(token)
	c.records = append(c.records, store.Record{Key: c.document.slotKey(undoRing, name)})
}

func splitToken(token string) (name, key string) {
	return token[:min(len(token), nameSize)], token[min(len(token), nameSize):]
}

// ForgetCredential deletes the undo records of one of a user's credentials.
func (h *History) ForgetCredential(ctx context.Context, user, credential string) error {
	records, err := h.store.List(ctx, userPrefix(user)+undoRing, "", 0)
	var keys []string
	for _, record := range records {
		if string(record.Value[nameSize+tagSize:][:tagSize]) == credentialTag(credential) {
			keys = append(keys, record.Key)
		}
	}
	return errors.Join(err, h.store.Delete(ctx, keys...))
}

// ForgetUser deletes all of a user's undo records. Baselines hold no text, and
// stay: the user's own keys of the product may still be at work.
func (h *History) ForgetUser(ctx context.Context, user string) error {
	_, err := store.DeletePrefix(ctx, h.store, userPrefix(user)+undoRing)
	return err
}
