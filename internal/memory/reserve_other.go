//go:build !unix && !windows

package memory

func tryReserve(int) error { return nil }
