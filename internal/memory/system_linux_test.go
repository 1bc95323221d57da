package memory

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/sys/unix"
)

const (
	mountV1 = "36 32 0:33 / /sys/fs/cgroup/memory rw shared:9 - cgroup cgroup rw,memory\n"
	mountV2 = "42 32 0:39 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"
)

// system returns a file system with the two files of /proc, and limits written as path=text.
func system(cgroup, mounts string, limits ...string) fs.FS {
	files := fstest.MapFS{"proc/self/cgroup": {Data: []byte(cgroup)}, "proc/self/mountinfo": {Data: []byte(mounts)}}
	for _, limit := range limits {
		name, text, _ := strings.Cut(limit, "=")
		files["sys/fs/cgroup/"+name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	return files
}

func TestCgroupLimit(t *testing.T) {
	const ram, swap = 1000, 50
	for name, c := range map[string]struct {
		root fs.FS
		want uint64
	}{
		"no files":       {fstest.MapFS{}, 1050},
		"no /proc":       {system("", "", "memory.max=100"), 150},
		"v2 unlimited":   {system("0::/a\n", mountV2, "a/memory.max=max"), 1050},
		"v2 own":         {system("0::/a/b:c\n", mountV2, "a/memory.max=300", "a/b:c/memory.max=100"), 150},
		"v2 ancestor":    {system("0::/a/b/c\n", mountV2, "a/memory.max=100", "a/b/c/memory.max=300"), 150},
		"v2 sibling":     {system("0::/a/b\n", mountV2, "a/c/memory.max=100"), 1050},
		"v2 swap":        {system("0::/a/b\n", mountV2, "a/memory.swap.max=0", "a/b/memory.max=100"), 100},
		"v2 out of view": {system("0::/../a\n", mountV2, "a/memory.max=100"), 1050},
		"v2 elsewhere":   {system("0::/\n", `1 2 0:3 / /sys/fs/cgroup/a\040b rw - cgroup2 none rw`, "a b/memory.max=100"), 150},
		"v1 unlimited":   {system("4:memory:/\n", mountV1, "memory/memory.limit_in_bytes=9223372036854771712"), 1050},
		"v1 ancestor":    {system("5:cpu:/x\n4:blkio,memory:/a/b\n0::/\n", mountV1, "memory/a/memory.limit_in_bytes=100"), 150},
		"v1 swap":        {system("4:memory:/a\n", mountV1, "memory/a/memory.limit_in_bytes=100", "memory/a/memory.memsw.limit_in_bytes=120"), 120},
		"v1 in a container": {system("4:memory:/docker/1/a\n", strings.Replace(mountV1, " / ", " /docker/1 ", 1),
			"memory/memory.limit_in_bytes=300", "memory/a/memory.limit_in_bytes=100"), 150},
	} {
		if got := cgroupLimit(c.root, ram, swap); got != c.want {
			t.Errorf("%s: the limit is %d, want %d", name, got, c.want)
		}
	}
}

func TestFitsAsksTheCgroup(t *testing.T) {
	defer func(was fs.FS) { systemRoot = was }(systemRoot)
	systemRoot = system("0::/a/b\n", mountV2, "a/memory.max=50000000", "a/memory.swap.max=0")
	wantTooLarge(t, Fits(50_000_001), "the system's memory limit is 50000000 bytes")
	if err := Fits(50_000_000); err != nil {
		t.Error(err)
	}
}

func TestFitsAsksForAddressSpace(t *testing.T) {
	var pages uint64
	var was, now unix.Rlimit
	if _, err := fmt.Sscan(read(systemRoot, "proc/self/statm"), &pages); err != nil {
		t.Fatal(err)
	}
	if err := unix.Getrlimit(unix.RLIMIT_AS, &was); err != nil {
		t.Fatal(err)
	}
	// The runtime keeps room for one more arena.
	tight := unix.Rlimit{Cur: pages*uint64(os.Getpagesize()) + 2*arenaSlack, Max: was.Max}
	if unix.Setrlimit(unix.RLIMIT_AS, &tight) != nil || unix.Getrlimit(unix.RLIMIT_AS, &now) != nil || now != tight {
		t.Skip("address space cannot be limited here, as under an emulator")
	}
	refusal, beside := Fits(2*arenaSlack), FitsBeside(2*arenaSlack, checkedFrom)
	if err := unix.Setrlimit(unix.RLIMIT_AS, &was); err != nil {
		t.Fatal(err)
	}
	wantTooLarge(t, refusal, "the system refuses that much memory")
	if beside != nil {
		t.Errorf("memory that is held already was asked for again: %v", beside)
	}
}
