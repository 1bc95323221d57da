package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func temporaryFiles() []string { return must(filepath.Glob(".bloom-*")) }

func TestAddsAtOnceKeepEveryKey(t *testing.T) {
	const adders, each = 8, 20_000
	inDirectory(t, nil)
	output(t, "build --capacity 2M -o f", "")
	check(os.Symlink("f", "link"))
	var running []*exec.Cmd
	for i := range adders {
		c := command(t, "add "+[]string{"f", "link"}[i%2])
		c.Stdin = strings.NewReader(numbered(i*each, (i+1)*each))
		check(c.Start())
		running = append(running, c)
	}
	for _, c := range running {
		check(c.Wait())
	}
	wantOutput(t, "query -c f", numbered(0, adders*each), fmt.Sprintln(adders*each))
}

func TestSignalWhileSaving(t *testing.T) {
	inDirectory(t, nil)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		// On a busy machine the save can be over before the signal arrives.
		for try, caught := 0, false; !caught; try++ {
			if try == 10 {
				t.Fatalf("%v never stopped a save", signal)
			}
			output(t, "build -o f", "old\n")
			old, c := content("f"), command(t, "build --capacity 100M -o f")
			check(c.Start())
			for len(temporaryFiles()) == 0 && must(os.Stat("f")).Size() == int64(len(old)) {
				time.Sleep(time.Millisecond)
			}
			check(c.Process.Signal(signal))
			failed := c.Wait() != nil
			if caught = failed && content("f") == old; !caught {
				output(t, "info f", "")
			}
			if signal != syscall.SIGKILL && len(temporaryFiles()) > 0 {
				t.Fatalf("%v left %v", signal, temporaryFiles())
			}
		}
	}
}

func TestFailedSaveKeepsTheOldFilter(t *testing.T) {
	inDirectory(t, nil)
	output(t, "build --capacity 1M -o f", "old\n")
	old := content("f")
	r := finish(exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 100; echo new | "$0" add f`, program))
	if wantMessage(t, r, 2, "f: file too large"); content("f") != old || len(temporaryFiles()) > 0 {
		t.Error("the filter changed, or a temporary file is left")
	}
}

func TestPipeIsNoPlaceForAFilter(t *testing.T) {
	inDirectory(t, nil)
	check(unix.Mkfifo("pipe", 0o666))
	for _, args := range []string{"add pipe", "build -o pipe"} {
		wantMessage(t, run(t, args, "key\n"), 2, "pipe: not a regular file")
	}
}

func TestFailedOutput(t *testing.T) {
	inDirectory(t, map[string]string{"list": numbered(0, 200_000)})
	output(t, "build -o f list", "")
	full := must(os.OpenFile("/dev/full", os.O_WRONLY, 0))
	defer full.Close()
	for _, args := range []string{
		"query f list", "query -c f list", "dedup --capacity 1M list", "info f", "info --json f", "size --capacity 1",
		"build -o - list", "version", "--version", "bench", "--help", "help query",
	} {
		c := command(t, args)
		c.Stdout = full
		wantMessage(t, finish(c), 2, "no space left")
	}

	list := must(os.OpenFile("list", os.O_WRONLY|os.O_APPEND, 0))
	defer list.Close()
	c := command(t, "query f list")
	c.Stdout = list
	wantMessage(t, finish(c), 2, "list is also the output")

	if r := finish(exec.CommandContext(t.Context(), "sh", "-c", `"$0" query f list | head -n 1`, program)); r != (result{"key-0\n", "", 0}) {
		t.Errorf("with a closed pipe: %+v", r)
	}
}

func TestProgressIsDrawnOnATerminal(t *testing.T) {
	inDirectory(t, nil)
	screen := must(os.OpenFile("/dev/ptmx", os.O_RDWR, 0))
	defer screen.Close()
	check(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN))), os.O_RDWR|unix.O_NOCTTY, 0))
	var piped strings.Builder
	for _, stderr := range []io.Writer{terminal, &piped} {
		c := command(t, "build -o f")
		c.Stderr = stderr
		in := must(c.StdinPipe())
		check(c.Start())
		must(io.WriteString(in, numbered(0, 100_000))) // More than a pipe holds, so the work has begun.
		time.Sleep(progressDelay + 100*time.Millisecond)
		must(io.WriteString(in, "last\n"))
		check(in.Close())
		check(c.Wait())
	}
	check(terminal.Close())
	if drawn, _ := bufio.NewReader(screen).ReadString(')'); !strings.Contains(drawn, "B") || piped.Len() > 0 {
		t.Errorf("a terminal got %q, and a pipe %q", drawn, piped.String())
	}
}
