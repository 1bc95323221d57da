package main

import (
	"cmp"
	"context"
	"flag"
	"log/slog"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"

	// Each of these registers a file system or a runner under its name.
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal"
)

func runner() string { return cmp.Or(*runners.Runner, "prism") }

// runnerNames are those that the imports register. Beam ends the process on any other.
var runnerNames = []string{
	"prism", "dataflow", "flink", "spark", "universal", "portable",
	"PrismRunner", "DataflowRunner", "FlinkRunner", "SparkRunner", "PortableRunner",
}

// embedded reports whether the job runs in this process, and so ends with it.
func embedded() bool {
	return (runner() == "prism" || runner() == "PrismRunner") && *jobopts.Endpoint == ""
}

// detached reports whether Beam will return before the job has run.
func detached() bool {
	return *jobopts.Async || flag.Lookup("dry_run").Value.String() == "true" || flag.Lookup("template_location").Value.String() != ""
}

// silenceBeam drops Beam's log, in which even a good run has dozens of lines.
func silenceBeam() {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	log.SetLogger(lastWords{})
}

// lastWords shows only what Beam says before it ends the process.
type lastWords struct{}

func (lastWords) Log(_ context.Context, severity log.Severity, _ int, text string) {
	if severity == log.SevFatal {
		say(text)
	}
}
