package memory

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// cgroupLimit returns how much of the machine's ram and swap the process's
// cgroups let it have. A cgroup's limit binds all those below it.
func cgroupLimit(root fs.FS, ram, swap uint64) uint64 {
	both := uint64(math.MaxUint64)
	for _, dir := range cgroupDirs(root) {
		limit := func(name string) uint64 {
			bytes, err := strconv.ParseUint(strings.TrimSpace(read(root, dir, name)), 10, 64)
			if err != nil {
				return math.MaxUint64 // The file is missing, or says "max".
			}
			return bytes
		}
		ram = min(ram, limit("memory.max"), limit("memory.limit_in_bytes"))
		swap = min(swap, limit("memory.swap.max"))
		both = min(both, limit("memory.memsw.limit_in_bytes"))
	}
	return min(both, ram+swap)
}

// cgroupDirs returns the folders of the process's memory cgroups, of either
// version, and of all their ancestors that are mounted.
func cgroupDirs(root fs.FS) []string {
	own := map[string]string{} // by the type of file system
	for line := range strings.SplitSeq(read(root, "proc/self/cgroup"), "\n") {
		switch fields := strings.SplitN(line, ":", 3); {
		case len(fields) < 3:
		case fields[1] == "":
			own["cgroup2"] = fields[2]
		case namesMemory(fields[1]):
			own["cgroup"] = fields[2]
		}
	}
	// The usual places serve where /proc is not mounted.
	dirs := []string{"/sys/fs/cgroup", "/sys/fs/cgroup/memory"}
	for line := range strings.Lines(read(root, "proc/self/mountinfo")) {
		before, after, _ := strings.Cut(line, " - ")
		mount, system := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(system) < 3 || system[0] == "cgroup" && !namesMemory(system[2]) {
			continue
		}
		// A container often sees only its own part of the tree, from top down.
		top, point := unescape.Replace(mount[3]), unescape.Replace(mount[4])
		group, found := own[system[0]]
		below, inside := strings.CutPrefix(strings.TrimSuffix(group, "/")+"/", strings.TrimSuffix(top, "/")+"/")
		if below = path.Clean(below); !found || !inside || !fs.ValidPath(below) {
			continue
		}
		for ; below != "."; below = path.Dir(below) {
			dirs = append(dirs, path.Join(point, below))
		}
		dirs = append(dirs, point)
	}
	return dirs
}

// unescape undoes what mountinfo does to a path.
var unescape = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

func namesMemory(list string) bool { return slices.Contains(strings.Split(list, ","), "memory") }

// read returns the text of a file, or none if it cannot be read.
func read(root fs.FS, elements ...string) string {
	text, _ := fs.ReadFile(root, strings.TrimPrefix(path.Join(elements...), "/"))
	return string(text)
}
