package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// startStream starts a command, and returns once it has printed the line that it was given.
func startStream(t *testing.T, args, line string) (*exec.Cmd, io.WriteCloser) {
	c := command(t, args)
	in, out := must(c.StdinPipe()), must(c.StdoutPipe())
	check(c.Start())
	must(io.WriteString(in, line))
	if got, err := bufio.NewReader(out).ReadString('\n'); got != line {
		t.Fatalf("bloom %s printed %q: %v", args, got, err)
	}
	return c, in
}

func wantDeathBy(t *testing.T, c *exec.Cmd, signal syscall.Signal) {
	t.Helper()
	check(c.Process.Signal(signal))
	if err := c.Wait(); c.ProcessState.Sys().(syscall.WaitStatus).Signal() != signal {
		t.Fatalf("after %v, the end was: %v", signal, err)
	}
}

func TestSignalSavesTheState(t *testing.T) {
	for signal, want := range map[syscall.Signal]string{syscall.SIGINT: "b\n", syscall.SIGTERM: "b\n", syscall.SIGKILL: "a\nb\n"} {
		inDirectory(t, nil)
		c, _ := startStream(t, "dedup --state s", "a\n")
		wantDeathBy(t, c, signal)
		wantOutput(t, "dedup --state s", "a\nb\n", want)
	}
}

func TestSignalEndsAStalledWrite(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the write")
	}
	list := numbered(0, 20_000)
	inDirectory(t, map[string]string{"list": list})
	reader, writer, err := os.Pipe()
	check(err)
	defer reader.Close()
	must(unix.FcntlInt(writer.Fd(), unix.F_SETPIPE_SZ, 64<<10))
	c := command(t, "dedup --state s list")
	c.Stdout = writer
	check(c.Start())
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(time.Millisecond) {
		if ready, err := unix.Poll([]unix.PollFd{{Fd: int32(writer.Fd()), Events: unix.POLLOUT}}, 0); ready == 0 && err == nil {
			break // The pipe is full.
		}
	}
	check(writer.Close())
	wantDeathBy(t, c, syscall.SIGTERM)
	first, second := string(must(io.ReadAll(reader))), output(t, "dedup --state s list", "")
	if !strings.HasPrefix(list, first) || !strings.HasSuffix(list, second) || len(first)+len(second) < len(list) || second == list {
		t.Errorf("of %d bytes, the runs printed %d and %d", len(list), len(first), len(second))
	}
}

func TestNextRunPrintsWhatCouldNotBeWritten(t *testing.T) {
	list := numbered(0, 10_000)
	for _, flags := range []string{"--capacity 10k --rate 1e-7", "--window 10k"} {
		inDirectory(t, map[string]string{"list": list, "out": strings.Repeat("\n", 150_000)})
		args := "dedup --state s list " + flags
		wantMessage(t, shell(t, `"$0" `+args+` >/dev/full`), 2, "no space left")

		// The state fits under this limit, and the output reaches it inside a line.
		wantMessage(t, shell(t, `ulimit -f 400; "$0" `+args+` >>out`), 2, "standard output: file too large")
		written := content("out")[150_000:]
		whole := strings.LastIndexByte(written, '\n') + 1
		if whole == 0 || whole == len(written) {
			t.Fatalf("the output has %d bytes, and %d in whole lines", len(written), whole)
		}
		wantOutput(t, args, "", list[whole:])
	}
}

func TestClosedPipeOrFailedSaveKeepsTheOldState(t *testing.T) {
	inDirectory(t, map[string]string{"list": numbered(0, 50_000)})
	output(t, "dedup --state s", "old\n")
	old := content("s")
	if r := shell(t, `"$0" dedup --state s list | head -n 1`); r != (result{"key-0\n", "", 0}) {
		t.Errorf("with a closed pipe: %+v", r)
	}
	wantMessage(t, shell(t, `ulimit -f 100; echo new | "$0" dedup --state s`), 2, "the state was not saved: s: file too large")
	if content("s") != old || len(temporaryFiles()) > 0 {
		t.Error("the state changed, or a temporary file is left")
	}
}

func TestRunsOnOneStateTakeTurns(t *testing.T) {
	inDirectory(t, nil)
	first, in := startStream(t, "dedup --state s", "a\n")
	var got strings.Builder
	second := command(t, "dedup --state s")
	second.Stdin, second.Stdout = strings.NewReader("a\nb\n"), &got
	check(second.Start())
	time.Sleep(50 * time.Millisecond) // Without the lock, it would be done by now.
	check(in.Close())
	check(first.Wait())
	if check(second.Wait()); got.String() != "b\n" {
		t.Errorf("the second run printed %q", got.String())
	}
	wantOutput(t, "dedup --state s", "a\nb\nc\n", "c\n")
}
