//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

func keepGroup(*os.File, fs.FileInfo) (kept bool) { return true }

func keepOwner(*os.File, fs.FileInfo) {}

func checkWritable(string) error { return nil }
