//go:build !amd64 || purego

package bitmap

func expandVectors([]bool, []byte) int { return 0 }
