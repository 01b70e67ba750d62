package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"yarnscope/internal/pipeline"
	"yarnscope/internal/render"
)

func newUnrecognisedCommand() *cobra.Command {
	var patterns patternFlags
	var top int
	cmd := &cobra.Command{
		Use:     "unrecognised PATH...",
		Aliases: []string{"unrecognized"},
		Short:   "List the commonest log lines that gave no event",
		Long: `Groups the lines that no pattern matches by their shape, and suggests a pattern for
each. Most lines have no bearing on scheduling; look for those in which your AM
asks for containers or is granted them.

The output is a file for --patterns. Keep the entries you need, give each a type
(ask, ask_pending, ask_cancel, grant...), and name its numbers: %{INT:count},
%{INT:memory_mb}, %{INT:vcores}.`,
		Example: "  yarnscope unrecognised am.log > my-am.yaml\n  yarnscope unrecognised am.log --patterns my-am.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if top < 1 {
				return errors.New("--top must be at least 1")
			}
			load := pipeline.Load{Stdin: cmd.InOrStdin()}
			if load.Patterns, err = patterns.read(); err != nil {
				return err
			}
			census, err := load.Census(cmd.Context(), paths)
			if err != nil {
				return err
			}
			if warn(cmd, census.Warnings); census.Lines == 0 {
				return errors.New("no log was read")
			}
			_, err = io.WriteString(cmd.OutOrStdout(), render.PrintableLines(censusText(census, top)))
			return err
		},
	}
	patterns.register(cmd)
	cmd.Flags().IntVar(&top, "top", 20, "how many shapes to list")
	return cmd
}

func censusText(census pipeline.Census, top int) string {
	var out strings.Builder
	shapes := census.Shapes[:min(top, len(census.Shapes))]
	fmt.Fprintf(&out, "# Lines read: %d. Unrecognised: %d. Shapes: %d, of which %d follow.\n", census.Lines, census.Unrecognised, len(census.Shapes), len(shapes))
	if census.Forgotten > 0 {
		fmt.Fprintf(&out, "# %d lines of rare shapes were forgotten to save memory, so a count may be too low.\n", census.Forgotten)
	}
	if len(shapes) > 0 {
		out.WriteString("origin: am\npatterns:\n")
	}
	quoted := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	for i, s := range shapes {
		fmt.Fprintf(&out, "\n  # %d x %s\n  # first at %s:%d", s.Count, s.Shape, render.Printable(s.Path), s.Line)
		if s.Logger != "" {
			out.WriteString(", from " + s.Logger)
		}
		fmt.Fprintf(&out, "\n  - type: custom_%d\n    match: %s\n    example: %s\n", i+1, quoted(s.Pattern), quoted(s.Message))
	}
	return out.String()
}
