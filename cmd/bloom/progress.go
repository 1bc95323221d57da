package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const progressDelay = 500 * time.Millisecond

// A progress draws a bar of the bytes read, once the work proves long. A nil one draws nothing.
type progress struct {
	bar   *progressbar.ProgressBar
	from  time.Time
	total int64 // -1 if some input is a pipe
	read  int64
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func newProgress(paths []string) *progress {
	if !isTerminal(os.Stderr) {
		return nil
	}
	p := &progress{from: time.Now().Add(progressDelay)}
	for _, path := range paths {
		if path == standardStream && isTerminal(os.Stdin) {
			return nil
		}
		info, err := statInput(path)
		if err != nil || !info.Mode().IsRegular() || p.total < 0 {
			p.total = -1
		} else {
			p.total += info.Size()
		}
	}
	return p
}

func (p *progress) watch(r io.Reader) io.Reader {
	if p == nil {
		return r
	}
	return io.TeeReader(r, p)
}

// Write counts data. A bar that cannot be drawn is no reason to stop the work.
func (p *progress) Write(data []byte) (int, error) {
	p.read += int64(len(data))
	if p.bar == nil && time.Now().After(p.from) {
		p.bar = progressbar.NewOptions64(p.total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowBytes(true),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	if p.bar != nil {
		_ = p.bar.Set64(p.read)
	}
	return len(data), nil
}

func (p *progress) clear() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
	}
}
