// Package causes builds the manual's page for each cause into the program.
package causes

import (
	"embed"
	"strings"
)

//go:embed *.md
var pages embed.FS

// Page returns a cause's page, or nothing if it has none.
func Page(cause string) string {
	text, _ := pages.ReadFile(cause + ".md")
	return string(text)
}

// Summary returns the third line of a cause's page, which sums it up.
func Summary(cause string) string {
	if lines := strings.Split(Page(cause), "\n"); len(lines) > 2 {
		return lines[2]
	}
	return ""
}
