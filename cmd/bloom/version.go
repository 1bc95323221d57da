package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bloom/bloom"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:                   "version",
		Short:                 "Show the version, and the kernel that this CPU runs",
		Args:                  operands(0, 0),
		DisableFlagsInUseLine: true,
		RunE:                  func(*cobra.Command, []string) error { return printResult(version() + "\n") },
	}
}

func version() string {
	module := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return fmt.Sprintf("bloom %s, %s %s/%s, kernel %s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH, bloom.Kernel())
}
