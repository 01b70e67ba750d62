package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"yarnscope/internal/render"
)

// maxWarnings keeps a folder of unrelated files from pushing the diagnosis off a terminal.
const maxWarnings = 10

func warn(cmd *cobra.Command, warnings []string) {
	stderr := cmd.ErrOrStderr()
	for i, warning := range warnings {
		if i == maxWarnings && isTerminal(stderr) {
			fmt.Fprintf(stderr, "warning: and %d more; 2>FILE keeps them all\n", len(warnings)-i)
			return
		}
		fmt.Fprintln(stderr, "warning:", render.Printable(warning))
	}
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func wantsColour(stream io.Writer) bool {
	return isTerminal(stream) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
