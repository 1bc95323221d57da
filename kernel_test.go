package bloom

import (
	"os"
	"strings"
	"testing"

	"github.com/bloom/bloom/internal/kerneltest"
)

// TestKernelChoice keeps a run that quietly fell back to another kernel from
// passing as a test of the one that BLOOM_WANT_KERNEL names.
func TestKernelChoice(t *testing.T) {
	var tested []string
	for name := range kerneltest.All() {
		tested = append(tested, Kernel())
		if Kernel() != name {
			t.Errorf("Kernel() is %s under %s", Kernel(), name)
		}
	}
	t.Log("kernels tested: " + strings.Join(tested, " "))
	if Kernel() != tested[len(tested)-1] {
		t.Errorf("Kernel() is %s, not the best that this CPU has", Kernel())
	}
	if want := os.Getenv("BLOOM_WANT_KERNEL"); want != "" && Kernel() != want {
		t.Errorf("Kernel() is %s, and BLOOM_WANT_KERNEL is %s", Kernel(), want)
	}
}
