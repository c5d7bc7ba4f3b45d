package seen

import (
	"hash/maphash"
	"time"
)

// traceCost is how many of the memory's bytes go with each trace that it keeps.
const traceCost = 256

// trace is what stays of a record that had to make room, for the rest of its
// day. Without it, a busy gateway would let an edit overwrite another unseen.
type trace struct {
	// digest is that of the document, if the caller had seen all of it.
	digest  uint64
	expires int64
}

// traces holds two generations of traces, by their key's hash. The older is
// dropped when the newer is full.
type traces struct {
	newer, older map[uint64]trace
	limit        int
}

func (t *traces) add(key Key, e entry) {
	v := e.record.view
	if !v.known && !v.faded && v.parts == nil {
		return
	}
	left := trace{expires: e.expires.Unix()}
	if v.is(v.value) && len(e.record.doubts) == 0 {
		left.digest = maphash.String(seed, v.value)
	} else if v.onlyFaded() {
		left.digest = e.record.digest
	}
	if t.newer == nil || len(t.newer) >= t.limit {
		t.older, t.newer = t.newer, map[uint64]trace{}
	}
	t.newer[maphash.Comparable(seed, key)] = left
}

// record returns what a key's trace stands for, or empty.
func (t *traces) record(key Key) *Record {
	hash := maphash.Comparable(seed, key)
	left, found := t.newer[hash]
	if !found {
		left = t.older[hash]
	}
	if time.Now().Unix() >= left.expires {
		return empty
	}
	return &Record{view: view{faded: true}, digest: left.digest}
}

// recalled returns the record's view, which is whole again if it has faded and
// the document is still the one that the caller saw.
func (r *Record) recalled(body string) view {
	if r.view.onlyFaded() && r.digest == maphash.String(seed, body) {
		return whole(body)
	}
	return r.view
}
