package store

import (
	"os"
	"syscall"
)

// syncData makes a file's content durable. It need not wait for the file's times.
func syncData(file *os.File) error { return syscall.Fdatasync(int(file.Fd())) }
