//go:build linux

package load

import "syscall"

// smallReceiveBuffer keeps the kernel from taking a whole reply off the node's hands. The
// node's own send buffer grows with the size of a segment, which on loopback is 64 KB.
func smallReceiveBuffer(_, _ string, conn syscall.RawConn) error {
	return conn.Control(func(socket uintptr) {
		_ = syscall.SetsockoptInt(int(socket), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4<<10) // Tests of slow readers fail without it.
		_ = syscall.SetsockoptInt(int(socket), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1400)
	})
}
