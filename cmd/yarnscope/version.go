package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"yarnscope/internal/store"
)

// version is set by the linker.
var version = "devel"

func versionText() string {
	return fmt.Sprintf("yarnscope %s (store format %d)", version, store.SchemaVersion())
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), versionText())
			return err
		},
	}
}
