package analyze

import (
	"fmt"
	"slices"
	"strings"
)

// A version is Hadoop's. The zero value is unknown, and is neither before nor from any release.
type version struct {
	major, minor, patch int
	text                string
}

func parseVersion(text string) version {
	v := version{text: text}
	_, _ = fmt.Sscanf(text, "%d.%d.%d", &v.major, &v.minor, &v.patch) // what cannot be read stays zero
	return v
}

func (v version) from(major, minor int) bool {
	return v.major > major || v.major == major && v.minor >= minor
}

//nolint:unparam // it mirrors from
func (v version) before(major, minor int) bool { return v.major > 0 && !v.from(major, minor) }

// isCDH5 reports a build that calls itself 2.6 and has the FairScheduler of 2.9.
func (v version) isCDH5() bool { return strings.Contains(v.text, "cdh5") }

// predates reports whether the version is known, and older than a release.
func (v version) predates(release string) bool {
	r := parseVersion(release)
	return v.major > 0 && slices.Compare([]int{v.major, v.minor, v.patch}, []int{r.major, r.minor, r.patch}) < 0
}
