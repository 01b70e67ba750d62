package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"yarnscope/internal/model"
	"yarnscope/internal/render"
)

// outputFlags say how findings are written, and which of them fail the command.
type outputFlags struct {
	format, failOn string
	redaction
}

func (f *outputFlags) register(cmd *cobra.Command) {
	choiceFlag(cmd, &f.format, "format", "text", "how to write the findings", "text", "json")
	choiceFlag(cmd, &f.failOn, "fail-on", "", "exit with 1 on a finding of this kind; risk includes starved", model.KindStarved, model.KindRisk)
	f.redaction.register(cmd)
}

func (f *outputFlags) write(cmd *cobra.Command, report model.Report, zone *time.Location) (err error) {
	report = redacted(&f.redaction, report.WithRisks(), report.Names)
	if f.format == "json" {
		err = render.JSON(cmd.OutOrStdout(), report)
	} else {
		err = render.Text(cmd.OutOrStdout(), report, render.TextOptions{Colour: wantsColour(cmd.OutOrStdout()), Zone: zone})
	}
	if err == nil && f.failOn != "" && slices.ContainsFunc(report.Findings, func(finding model.Finding) bool {
		return finding.Kind == model.KindStarved || finding.Kind == f.failOn
	}) {
		return errMatched
	}
	return err
}
