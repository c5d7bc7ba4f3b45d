//go:build unix

package pdf

import "golang.org/x/sys/unix"

// reserve returns zeroed memory outside Go's heap. Only the parts that are
// written take up room, and release gives them back at once.
func reserve(size int) (memory []byte, release func(), err error) {
	memory, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	return memory, func() { _ = unix.Munmap(memory) }, err
}
