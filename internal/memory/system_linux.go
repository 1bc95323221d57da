package memory

import (
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// systemRoot is where /proc and /sys are found. Tests replace it.
var systemRoot = os.DirFS("/")

// installed returns the memory and swap of the machine or, if it is less, of
// the process's cgroups.
func installed() uint64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return math.MaxUint64
	}
	ram := uint64(info.Totalram) * uint64(info.Unit)   //nolint:unconvert // 32 bits wide on some targets
	swap := uint64(info.Totalswap) * uint64(info.Unit) //nolint:unconvert // likewise
	return cgroupLimit(systemRoot, ram, swap)
}

// AdviseHugePages asks for huge pages under the aligned interior of b, which
// must be all zeros. It is only advice, so a refusal is no error.
func AdviseHugePages(b []byte) {
	const hugePage = 2 << 20
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) % hugePage)
	if len(b) < skip+hugePage {
		return
	}
	interior := b[skip:][:(len(b)-skip)&^(hugePage-1)]
	if unix.Madvise(interior, unix.MADV_HUGEPAGE) == nil {
		// Reused heap memory keeps its small pages unless they are dropped.
		_ = unix.Madvise(interior, unix.MADV_DONTNEED)
	}
}
