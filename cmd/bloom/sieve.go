package main

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/internal/cli/lines"
)

const (
	// How long a signal waits for a write, whose reader may have stalled.
	writeGrace = time.Second
	// How long a closed pipe waits for the signal that may have ended its reader.
	signalGrace = 200 * time.Millisecond
)

// A sieve is dedup for a filter that is to be saved. It adds a key only after its
// record is written, so the filter can be saved whenever no add is running.
type sieve struct {
	seen    openFilter
	out     *printer
	hashes  []uint64
	present []bool
	fresh   map[uint64]struct{} // the new keys of this piece

	turn    chan struct{} // is full from before a piece is written until its keys are added
	adding  sync.Mutex
	changed bool
}

func newSieve(seen openFilter) *sieve {
	return &sieve{
		seen: seen, out: newPrinter(), hashes: make([]uint64, lines.BatchKeys), present: make([]bool, lines.BatchKeys),
		fresh: map[uint64]struct{}{}, turn: make(chan struct{}, 1),
	}
}

// sift prints the records that are new.
func (s *sieve) sift(b *lines.Batch) (repeats int, err error) {
	b.Keys(s.seen.Seed()).Hash(s.hashes, s.seen.Seed())
	for records, hashes := b.Records, s.hashes; len(records) > 0 && err == nil; {
		n := len(records)
		if w, ok := s.seen.(windowFilter); ok { // An advance changes the answers.
			n = w.piece(n)
		}
		repeats += s.findRepeats(hashes[:n])
		err = s.printThenAdd(records[:n], hashes)
		records, hashes = records[n:], hashes[n:]
	}
	return repeats, err
}

// findRepeats sets s.present, without changing the filter.
func (s *sieve) findRepeats(hashes []uint64) (repeats int) {
	s.seen.MayContainBatch(bloom.Hashes(hashes), s.present)
	clear(s.fresh)
	for i, hash := range hashes {
		if !s.present[i] {
			before := len(s.fresh)
			s.fresh[hash] = struct{}{}
			s.present[i] = len(s.fresh) == before
		}
	}
	return len(hashes) - len(s.fresh)
}

func (s *sieve) printThenAdd(records [][]byte, hashes []uint64) error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	done, err := s.out.print(records, s.present, false)
	s.adding.Lock()
	defer s.adding.Unlock()
	s.seen.AddBatch(bloom.Hashes(hashes[:done]))
	s.changed = s.changed || done > 0
	return err
}

// run calls save when scan has ended or a signal has come. After a signal, scan is
// left wherever it waits, since the process is about to end.
func (s *sieve) run(scan, save func() error) error {
	signal.Ignore(brokenPipe)
	return holdingSignals(func(ctx context.Context) error {
		ended := make(chan error, 1)
		go func() { ended <- scan() }()
		var err error
		select {
		case err = <-ended:
		case <-ctx.Done():
			select {
			case s.turn <- struct{}{}:
			case <-time.After(writeGrace):
			}
			s.adding.Lock()
		}
		if errors.Is(err, syscall.EPIPE) {
			select {
			case <-ctx.Done(): // Ctrl-C ends a whole pipeline.
				err = nil
			case <-time.After(signalGrace):
				return err // A reader that leaves early, as head does, drops lines that were written.
			}
		}
		if err != nil && !s.changed {
			return err
		}
		switch saveErr := save(); {
		case saveErr == nil:
			return err
		case err == nil:
			return fmt.Errorf("the state was not saved: %w", saveErr)
		default:
			return fmt.Errorf("%w; and the state was not saved: %w", err, saveErr)
		}
	})
}
