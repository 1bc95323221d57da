//go:build unix

package memory

import (
	"os"

	"golang.org/x/sys/unix"
)

// CanMap reports whether Map works on this platform.
const CanMap = true

// Map maps the first size bytes of file for reading. The mapping outlives the file's Close.
func Map(file *os.File, size int) ([]byte, error) {
	data, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
	return data, os.NewSyscallError("mmap", err)
}

// Unmap releases what Map returned.
func Unmap(data []byte) error { return os.NewSyscallError("munmap", unix.Munmap(data)) }

func tryReserve(size int) error {
	data, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	return unix.Munmap(data)
}
