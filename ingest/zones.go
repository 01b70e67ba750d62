package ingest

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A ZoneRule gives the time zone of some files.
type ZoneRule struct {
	// Glob may match any run of a path's parts: a file's name, a folder above it, or the whole.
	Glob string
	Zone string
}

// Matches reports whether the rule applies to a file, or to a member of an archive.
func (z ZoneRule) Matches(path string) bool {
	glob := "**/" + strings.TrimPrefix(filepath.Clean(z.Glob), "/") + "/**"
	absolute, _ := filepath.Abs(path) // on failure it is empty, and matches nothing of note
	return doublestar.MatchUnvalidated(glob, filepath.Clean(path)) || filepath.IsAbs(z.Glob) && doublestar.MatchUnvalidated(glob, absolute)
}

// zoneOf returns the zone of the last rule that matches, else the default.
func (r *Reader) zoneOf(path string) string {
	for _, rule := range slices.Backward(r.Zones) {
		if rule.Matches(path) {
			return rule.Zone
		}
	}
	return r.Timezone
}
