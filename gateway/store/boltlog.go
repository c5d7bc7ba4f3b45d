package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// logSuffix follows the name of the bbolt file in the name of its write-ahead log.
	logSuffix = "-wal"
	// logLimit is the size of the log at which a checkpoint is due.
	logLimit = 4 << 20
	// logReserve is the room past that limit, which is kept for deleting from a full disk.
	logReserve = 1 << 20
	// A frame starts with the length of its changes, and then their checksum.
	frameHead   = 8
	lengthBytes = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// writeAheadLog holds the changes since the bbolt file's last commit, in one frame
// for each group of writes. It is written over from its start after each checkpoint.
// Each checksum goes on from the one before it, and the first from a seed that
// stands for that commit, so frames that are torn or left over do not count.
type writeAheadLog struct {
	file *os.File
	// seed stands for the commit that the frames follow.
	seed uint32
	// size and sum are those of the frames that count.
	size int64
	sum  uint32
	// frames is where they are built, each at its offset in the file. Recent records are read
	// from there until the next checkpoint, and so never become garbage.
	frames []byte
}

// openLog opens or creates a log, and gives apply each change that it holds.
func openLog(path string, seed uint32, apply func(key string, packed []byte)) (*writeAheadLog, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	l := &writeAheadLog{file: file, seed: seed, sum: seed, frames: make([]byte, logLimit+logReserve)}
	l.replay(data, apply)
	l.allocate()
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		// This makes the file's name durable. Some systems cannot sync a folder.
		_, _ = folder.Sync(), folder.Close()
	}
	return l, nil
}

// allocate gives the file its full size. Writing over blocks that it already has needs no free
// space, and is quicker to sync. If they cannot be had now, each append finds out whether it fits.
func (l *writeAheadLog) allocate() {
	if info, err := l.file.Stat(); err == nil && info.Size() < logLimit+logReserve {
		_, _ = l.file.WriteAt(make([]byte, logLimit+logReserve-info.Size()), info.Size())
	}
}

// restart empties the log after a checkpoint, which this seed stands for.
func (l *writeAheadLog) restart(seed uint32) {
	l.seed, l.size, l.sum = seed, 0, seed
	l.allocate()
}

func (l *writeAheadLog) replay(data []byte, apply func(key string, packed []byte)) {
	for len(data) >= frameHead {
		length, sum := binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])
		if data = data[frameHead:]; length == 0 || uint64(length) > uint64(len(data)) || crc32.Update(l.sum, castagnoli, data[:length]) != sum {
			return
		}
		for rest := data[:length]; len(rest) > 0; {
			var key, packed []byte
			key, rest = cutField(rest)
			packed, rest = cutField(rest)
			apply(string(key), packed)
		}
		l.size, l.sum, data = l.size+frameHead+int64(length), sum, data[length:]
	}
}

// newFrame returns a frame with no changes, for appendChange.
func (l *writeAheadLog) newFrame() []byte {
	return slices.Grow(l.frames[min(int(l.size), len(l.frames)):][:0], frameHead)[:frameHead]
}

// append makes a frame's changes durable: all of them, or none.
func (l *writeAheadLog) append(frame []byte) error {
	sum := crc32.Update(l.sum, castagnoli, frame[frameHead:])
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-frameHead))
	binary.BigEndian.PutUint32(frame[4:], sum)
	if _, err := l.file.WriteAt(frame, l.size); err != nil {
		return err
	}
	if err := syncData(l.file); err != nil {
		return err
	}
	l.size, l.sum = l.size+int64(len(frame)), sum
	return nil
}

// appendChange appends a record's key and its packed bytes, each after its length. It also
// returns those bytes, which are nil if the record is to be deleted.
func appendChange(frame []byte, record Record, now time.Time) (longer, packed []byte) {
	start := len(frame) + 2*lengthBytes + len(record.Key)
	frame = append(binary.BigEndian.AppendUint32(frame, uint32(len(record.Key))), record.Key...)
	frame = appendPacked(append(frame, 0, 0, 0, 0), record, now)
	binary.BigEndian.PutUint32(frame[start-lengthBytes:], uint32(len(frame)-start))
	packed, _ = cutField(frame[start-lengthBytes:])
	return frame, packed
}

// cutField returns the field at the start of data, or nil if it is empty, and what follows it.
func cutField(data []byte) (field, rest []byte) {
	length := binary.BigEndian.Uint32(data)
	if data = data[lengthBytes:]; length == 0 {
		return nil, data
	}
	return data[:length:length], data[length:]
}
