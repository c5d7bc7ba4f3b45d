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

// UpdateJSON is Update for a record that JSON made. It returns ErrNotFound if
// there is none.
func UpdateJSON[T any](ctx context.Context, s Store, key string, change func(value *T, expires *time.Time) error) error {
	return s.Update(ctx, key, func(old Record) (Record, error) {
		if old.Value == nil {
			return old, ErrNotFound
		}
		var value T
		if err := json.Unmarshal(old.Value, &value); err != nil {
			return old, err
		}
		if err := change(&value, &old.Expires); err != nil {
			return old, err
		}
		return JSON(key, value, old.Expires), nil
	})
}
