// Package proctest lets tests find the processes that they have started.
package proctest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// EnginePID finds the engine that works in a store's folder, or returns 0.
func EnginePID(dir string) int {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.TrimSuffix(target, " (deleted)") == dir {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			return pid
		}
	}
	return 0
}
