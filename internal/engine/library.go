package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// libraryVersion is pinned, with its checksum, in scripts/engine.sh.
const libraryVersion = "26.7.3-stable.1"

// builtWith is the library's path at build time, set by the linker.
var builtWith string

// errNoLibrary means that ClickHouse's library is not on this machine.
var errNoLibrary = errors.New("the embedded engine (libchdb.so) is not installed")

// findLibrary returns the path of libchdb.
func findLibrary() (string, error) {
	if path := os.Getenv("YARNSCOPE_LIBCHDB"); path != "" {
		if _, err := os.Stat(path); err != nil {
			return "", fmt.Errorf("%w: YARNSCOPE_LIBCHDB: %w", errNoLibrary, err)
		}
		return filepath.Abs(path)
	}
	var candidates []string
	if self, err := os.Executable(); err == nil {
		bin := filepath.Dir(self)
		candidates = append(candidates, filepath.Join(bin, "..", "lib", "yarnscope", "libchdb.so"))
	}
	candidates = append(candidates, builtWith)
	if cache, err := os.UserCacheDir(); err == nil {
		candidates = append(candidates, filepath.Join(cache, "yarnscope", "libchdb-"+libraryVersion, "libchdb.so"))
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: install the full yarnscope package or tarball, run `make build` in a checkout, "+
		"set YARNSCOPE_LIBCHDB to a copy of libchdb %s, or use a server with --store clickhouse://HOST:9000", errNoLibrary, libraryVersion)
}
