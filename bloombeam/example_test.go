package bloombeam_test

import (
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"

	"github.com/bloom/bloom"
	"github.com/bloom/bloom/bloombeam"
)

func Example() {
	plan, err := bloom.PlanFor(1_000_000, 0.001)
	if err != nil {
		log.Fatal(err)
	}
	_, s := beam.NewPipelineWithRoot()
	bloombeam.Build(s, "customers.bloom", plan, 0, beam.Create(s, "ada", "grace"))

	// In a later job, before a join with the customers:
	_, s = beam.NewPipelineWithRoot()
	bloombeam.Keep(s, "customers.bloom", beam.Create(s, "ada", "alan"))
}
