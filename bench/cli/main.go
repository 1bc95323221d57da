//go:build linux

// Command cli times the bloom command against DCSO's and against awk, in turns,
// on files of URLs that it makes. It needs about 2 GB of temporary space.
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

var (
	dcso  = flag.String("dcso", "/usr/bin/bloom", "the `program` of Debian's golang-github-dcso-bloom-cli")
	awk   = flag.String("awk", "awk", "the awk `program`")
	keys  = flag.Int("keys", 5_000_000, "the number of keys; there are twice as many queries, half of them hits")
	turns = flag.Int("turns", 5, "how many turns each side gets; its best counts")
)

func main() {
	flag.Parse()
	dir := must(os.MkdirTemp("", "bloom-cli"))
	defer func() { check(os.RemoveAll(dir)) }()
	build := exec.Command("go", "build", "-C", "..", "-o", filepath.Join(dir, "bloom"), "./cmd/bloom")
	build.Stderr = os.Stderr
	check(build.Run())
	check(os.Chdir(dir))
	for suffix, n := range map[string]int{"": *keys, "-tenth": *keys / 10} {
		writeURLs("keys"+suffix, n, func(i int) int { return i })
		writeURLs("queries"+suffix, 2*n, func(int) int { return rand.IntN(2 * n) })
	}

	theirBuild, theirQuery := fmt.Sprintf("%s create -n %d -p 0.01 theirs <keys", *dcso, *keys), *dcso+" check theirs <queries"
	if help, _ := exec.Command(*dcso, "--help").Output(); !bytes.Contains(help, []byte("Utility to work with bloom filters")) {
		fmt.Printf("DCSO's bloom is skipped: %s is not it\n", *dcso)
		theirBuild, theirQuery = "", ""
	}
	fmt.Println("| command | seconds | times the first | peak MiB |\n| --- | --- | --- | --- |")
	race("./bloom build -o ours keys", fmt.Sprintf("./bloom build --capacity %d -o ours keys", *keys), "./bloom build -o tenth keys-tenth", theirBuild)
	race("./bloom query ours queries", "./bloom query tenth queries-tenth", theirQuery)
	race(fmt.Sprintf("./bloom dedup --capacity %d queries", 2**keys), fmt.Sprintf("./bloom dedup --capacity %d queries-tenth", *keys/5),
		*awk+" '!s[$0]++' queries")
	fmt.Printf("\nThe filter has %.1f MiB.\n", float64(must(os.Stat("ours")).Size())/(1<<20))
}

func writeURLs(path string, count int, number func(i int) int) {
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	for i := range count {
		n := uint64(number(i))
		noise := n * 0x9e3779b97f4a7c15
		must(fmt.Fprintf(w, "https://site%d.example.com/%x/%d\n", noise>>47, noise>>(noise>>20%56), n))
	}
	check(w.Flush())
	check(file.Close())
}

// race throws the commands' output away.
func race(commands ...string) {
	best, peak := make([]float64, len(commands)), make([]int64, len(commands))
	for turn := range *turns {
		for i, command := range commands {
			c := exec.Command("sh", "-c", "exec "+command)
			c.Stderr = os.Stderr
			start := time.Now()
			check(c.Run())
			if seconds := time.Since(start).Seconds(); turn == 0 || seconds < best[i] {
				best[i] = seconds
			}
			peak[i] = max(peak[i], int64(c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // 32 bits wide on some targets
		}
	}
	for i, command := range commands {
		if command != "" {
			fmt.Printf("| `%s` | %.3f | %.2f | %.0f |\n", strings.TrimPrefix(command, "./"), best[i], best[i]/best[0], math.Ceil(float64(peak[i])/1024))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
