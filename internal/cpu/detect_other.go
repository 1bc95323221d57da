//go:build !amd64 || purego

package cpu

func detect() Kernel { return Generic }
