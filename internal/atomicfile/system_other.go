//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

func checkWritable(dir string) error {
	_, err := os.Stat(dir)
	return withoutPath(err)
}
