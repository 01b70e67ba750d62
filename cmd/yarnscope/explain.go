package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yarnscope/analyze"
	"yarnscope/docs/causes"
)

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "explain [CAUSE]",
		Short:     "Describe one cause of starvation, or list them",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: analyze.Causes(),
		RunE: func(cmd *cobra.Command, args []string) error {
			var text strings.Builder
			if len(args) == 0 {
				for _, cause := range analyze.Causes() {
					fmt.Fprintf(&text, "%-21s %s\n", cause, causes.Summary(cause))
				}
			} else if cause := strings.ToLower(args[0]); slices.Contains(analyze.Causes(), cause) {
				text.WriteString(causes.Page(cause))
			} else {
				return fmt.Errorf("there is no cause %q; yarnscope explain lists them", args[0])
			}
			_, err := io.WriteString(cmd.OutOrStdout(), text.String())
			return err
		},
	}
}
