//go:build linux

// Command cli times the bloom command against DCSO's, awk and Miller, in turns, on
// files that it makes. It needs about 2 GB of temporary space.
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
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
)

var (
	dcso    = flag.String("dcso", "/usr/bin/bloom", "the `program` of Debian's golang-github-dcso-bloom-cli")
	awk     = flag.String("awk", "awk", `the awk program, or "" for none`)
	miller  = flag.String("mlr", "mlr", "the `program` of Debian's miller, which gets only one turn")
	earlier = flag.String("earlier", "", "the absolute `path` of an earlier bloom, to time on plain lines too")
	jobs    = flag.String("run", "", "a `regexp` of the jobs to time: build-query, dedup, csv")
	keys    = flag.Int("keys", 5_000_000, "the number of keys, and of CSV rows; there are twice as many queries, half of them hits")
	turns   = flag.Int("turns", 5, "how many turns each side gets; its best counts")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	dir := must(os.MkdirTemp("", "bloom-cli"))
	defer func() { check(os.RemoveAll(dir)) }()
	build := exec.Command("go", "build", "-C", "..", "-o", filepath.Join(dir, "bloom"), "./cmd/bloom")
	build.Stderr = os.Stderr
	check(build.Run())
	check(os.Chdir(dir))
	fmt.Println("| command | seconds | times the first | peak MiB |\n| --- | --- | --- | --- |")
	for _, job := range []struct {
		name string
		time func()
	}{{"build-query", timeBuildAndQuery}, {"dedup", timeDedup}, {"csv", timeCSV}} {
		if must(regexp.MatchString(*jobs, job.name)) {
			job.time()
		}
	}
}

var writeURLs = sync.OnceFunc(func() {
	for suffix, n := range map[string]int{"": *keys, "-tenth": *keys / 10} {
		writeLines("keys"+suffix, "", n, url)
		writeLines("queries"+suffix, "", 2*n, func(int) string { return url(rand.IntN(2 * n)) })
	}
})

func timeBuildAndQuery() {
	writeURLs()
	if help, _ := exec.Command(*dcso, "--help").Output(); !bytes.Contains(help, []byte("Utility to work with bloom filters")) {
		log.Printf("DCSO's bloom is skipped: %s is not it", *dcso)
		*dcso = ""
	}
	race("./bloom build -o ours keys", fmt.Sprintf("./bloom build --capacity %d -o ours keys", *keys), "./bloom build -o tenth keys-tenth",
		with(*earlier, "build -o ours keys"), with(*dcso, fmt.Sprintf("create -n %d -p 0.01 theirs <keys", *keys)))
	race("./bloom query ours queries", "./bloom query tenth queries-tenth", with(*earlier, "query ours queries"), with(*dcso, "check theirs <queries"))
	log.Printf("the filter has %.1f MiB", float64(must(os.Stat("ours")).Size())/(1<<20))
}

func timeDedup() {
	writeURLs()
	fixed := fmt.Sprintf("dedup --capacity %d queries", 2**keys)
	race("./bloom dedup queries", "./bloom dedup queries-tenth", fmt.Sprintf("./bloom dedup --window %d queries", *keys/5),
		"./bloom "+fixed, fmt.Sprintf("./bloom dedup --capacity %d queries-tenth", *keys/5), with(*earlier, fixed), with(*awk, "'!s[$0]++' queries"))
}

// timeCSV selects the rows of an export whose email is on a list, which is a tenth of them.
func timeCSV() {
	const header = "id,name,email,city,amount\n"
	for suffix, n := range map[string]int{"": *keys, "-tenth": *keys / 10} {
		writeLines("customers"+suffix, "email\n", n/10, email)
		writeLines("export"+suffix, header, n, func(i int) string {
			name := fmt.Sprint("Customer ", i)
			if i%10 == 0 {
				name = fmt.Sprintf(`"Customer, %d"`, i)
			}
			return fmt.Sprintf("%d,%s,%s,City %d,%d.50", i, name, email(rand.IntN(n)), i%977, i%1000)
		})
	}
	writeLines("export-quoted", header, *keys, func(i int) string {
		return fmt.Sprintf(`"%d","Customer %d","%s","City %d","%d.50"`, i, i, email(rand.IntN(*keys)), i%977, i%1000)
	})
	if _, err := exec.LookPath(*miller); err != nil {
		log.Printf("Miller is skipped: %v", err)
		*miller = ""
	}
	const query = "./bloom query --rate 1e-6 --csv --field email --keys "
	race(query+"customers export", query+"customers-tenth export-tenth", query+"customers export-quoted",
		with(*miller, "--csv join -j email -f customers export"))
}

// with returns a command line, or "" if there is no program.
func with(program, args string) string {
	if program == "" {
		return ""
	}
	return program + " " + args
}

func noiseOf(n int) uint64 { return uint64(n) * 0x9e3779b97f4a7c15 }

func url(n int) string {
	noise := noiseOf(n)
	return fmt.Sprintf("https://site%d.example.com/%x/%d", noise>>47, noise>>(noise>>20%56), n)
}

func email(n int) string { return fmt.Sprintf("user%d@site%d.example.com", n, noiseOf(n)>>54) }

func writeLines(path, header string, count int, line func(i int) string) {
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	must(w.WriteString(header))
	for i := range count {
		must(fmt.Fprintln(w, line(i)))
	}
	check(w.Flush())
	check(file.Close())
}

// race throws the commands' output away.
func race(commands ...string) {
	best, peak := make([]float64, len(commands)), make([]int64, len(commands))
	for turn := range *turns {
		for i, command := range commands {
			if turn > 0 && strings.HasPrefix(command, *miller+" ") {
				continue
			}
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
