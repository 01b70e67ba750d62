// Package causes builds the manual's page for each cause into the program.
package causes

import "embed"

//go:embed *.md
var pages embed.FS

// Page returns a cause's page, or nothing if it has none. Its third line is a short summary.
func Page(cause string) string {
	text, _ := pages.ReadFile(cause + ".md")
	return string(text)
}
