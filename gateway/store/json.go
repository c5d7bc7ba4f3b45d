package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// GetJSON returns the value that JSON stored under a key, or ErrNotFound.
func GetJSON[T any](ctx context.Context, s Store, key string) (T, error) {
	var value T
	data, err := s.Get(ctx, key)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

// JSON returns a record that holds value. It panics if T is a type that JSON
// cannot hold.
func JSON[T any](key string, value T, expires time.Time) Record {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Errorf("storing a %T: %w", value, err))
	}
	return Record{Key: key, Value: bytes.TrimSuffix(data.Bytes(), []byte("\n")), Expires: expires}
}
