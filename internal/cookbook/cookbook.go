// Package cookbook reads queries whose comments describe them and give their parameters defaults:
//
//	-- What the query answers, on the first line.
//	-- param min_seconds = 60
package cookbook

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"yarnscope/sql"
)

var (
	defaultLine = regexp.MustCompile(`(?m)^--[ \t]*param[ \t]+(\w+)[ \t]*=(.*)$`)
	// placeholder also matches comments and quoted text, so as to pass over what is in them.
	placeholder = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|\{\s*(\w+)\s*:\s*[A-Za-z]`)
)

// A Query is one from the cookbook, or a user's own.
type Query struct{ Name, Text string }

// All returns the built-in queries by name.
func All() (queries []Query) {
	names, _ := fs.Glob(sql.Cookbook(), "*.sql") // the pattern is well formed
	for _, name := range names {
		text, _ := fs.ReadFile(sql.Cookbook(), name) // it is embedded
		queries = append(queries, Query{strings.TrimSuffix(name, ".sql"), string(text)})
	}
	return queries
}

// Find returns a built-in query.
func Find(name string) (Query, bool) {
	for _, q := range All() {
		if q.Name == name {
			return q, true
		}
	}
	return Query{}, false
}

// Description is the first line's comment.
func (q Query) Description() string {
	first, _, _ := strings.Cut(q.Text, "\n")
	return strings.TrimPrefix(first, "-- ")
}

// Parameters returns the names of the {name:Type} placeholders, sorted.
func (q Query) Parameters() (names []string) {
	for _, match := range placeholder.FindAllStringSubmatch(q.Text, -1) {
		if match[1] != "" {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Defaults returns the values that the comments give.
func (q Query) Defaults() map[string]string {
	values := map[string]string{}
	for _, match := range defaultLine.FindAllStringSubmatch(q.Text, -1) {
		values[match[1]] = strings.TrimSpace(match[2])
	}
	return values
}

// Bind returns a value for every parameter: the one given, else its default.
func (q Query) Bind(given map[string]string) (map[string]string, error) {
	names, values := q.Parameters(), q.Defaults()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("the query has no {%s:Type}; its parameters are [%s]", name, strings.Join(names, ", "))
		}
		values[name] = given[name]
	}
	for _, name := range names {
		if _, ok := values[name]; !ok {
			return nil, fmt.Errorf("the parameter %s has no value; give --param %[1]s=VALUE", name)
		}
	}
	return values, nil
}
