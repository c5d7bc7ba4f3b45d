//go:build !unix

package pdf

// reserve returns zeroed memory, which the garbage collector frees.
func reserve(size int) (memory []byte, release func(), err error) {
	return make([]byte, size), func() {}, nil
}
