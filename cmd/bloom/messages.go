package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/bloom/bloom/internal/cli/message"
)

// All that goes to standard error passes through this file, which keeps the
// names and the content of files from acting on a terminal.

func say(text string) { fmt.Fprintln(os.Stderr, "bloom:", message.Line(text)) }

func warn(text string) { say("warning: " + text) }

func report(err error) {
	say(message.Of(err))
	if usage := new(misuse); errors.As(err, &usage) {
		fmt.Fprintln(os.Stderr, usage.help)
	}
}

func warnIfOverfull(name string, f filter) (warned bool) {
	warning := f.overfull(name)
	if warning != "" {
		warn(warning)
	}
	return warning != ""
}
