package main

import (
	"errors"
	"regexp"

	"github.com/spf13/cobra"

	"yarnscope/internal/pipeline"
	"yarnscope/internal/render"
)

// readsAnalysis spots the queries that need an analysis first.
var readsAnalysis = regexp.MustCompile(`wait|finding`)

func newSQLCommand() *cobra.Command {
	var f inputFlags
	var format string
	cmd := &cobra.Command{
		Use:   "sql QUERY [PATH...]",
		Short: "Run a ClickHouse query over files, or over the store",
		Long: `Runs one read-only query. The views are events, applications, requests,
allocations, register_responses, diagnostics, nodes, queues, waits and findings;
DESCRIBE explains each of a view's columns.`,
		Example: `  yarnscope sql "SELECT queue, max(waited_seconds) FROM waits GROUP BY queue" logs/
  yarnscope sql "DESCRIBE allocations" rm.log`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			query, paths := args[0], args[1:]
			s, input, err := f.open(cmd, paths)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, s.Close()) }()
			if input != nil && readsAnalysis.MatchString(query) {
				report, err := pipeline.Refresh(cmd.Context(), s, f.cluster)
				if err != nil {
					return err
				}
				warn(cmd, report.Input.Warnings)
			}
			rows := render.NewRows(cmd.OutOrStdout(), format)
			if err := s.Ask(cmd.Context(), query, rows); err != nil {
				return err
			}
			return rows.Close()
		},
	}
	f.register(cmd)
	choiceFlag(cmd, &format, "format", "table", "how to write the rows", render.RowFormats...)
	return cmd
}
