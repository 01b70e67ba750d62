package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"yarnscope/parse"
)

// patternFlags name a user's files of patterns.
type patternFlags struct{ paths []string }

func (f *patternFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.paths, "patterns", nil, "a YAML `file` of your own grok patterns and layouts; may be repeated")
}

// read returns nil if no file is named.
func (f *patternFlags) read() (patterns *parse.Patterns, mistakes error) {
	for _, path := range f.paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("--patterns: %w", err)
		}
		patterns, err = patterns.With(path, text)
		mistakes = errors.Join(mistakes, err)
	}
	return patterns, mistakes
}
