package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"yarnscope/analyze"
	"yarnscope/internal/model"
	"yarnscope/internal/patch"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/render"
	"yarnscope/internal/sizes"
	"yarnscope/internal/store"
)

type whatIfFlags struct {
	inputFlags
	redaction            redaction
	question             analyze.Question
	with, nodes          []string
	since, until, target string
	format               string
}

func newWhatIfCommand() *cobra.Command {
	var f whatIfFlags
	cmd := &cobra.Command{
		Use:   "whatif [PATH...] [--with PATH] [--set KEY=VALUE] [--nodes NODES] [--target QUEUE=DURATION] [--suggest]",
		Short: "Predict what a change would do to every queue, by replaying the recorded workload",
		Long: `Replays the applications of the RM's log under other files, settings or nodes, and shows
each queue as recorded, replayed unchanged, and changed. With no path it reads the store.

Give it the RM's log from its last start, with yarn-site.xml and the scheduler's file.
AM logs make it more exact: without them it infers what was requested, and says so.`,
		Example: `  yarnscope whatif logs/ conf/ --set root.ds.maximum-capacity=50
  yarnscope whatif logs/ conf/ --with new/capacity-scheduler.xml --format html > whatif.html
  yarnscope whatif --since 24h --target etl=30s
  yarnscope whatif logs/ conf/ --suggest`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.with, "with", nil, "a `PATH` of configuration files to use in place of those of their kinds; may be repeated")
	flags.StringArrayVar(&f.question.Settings, "set", nil, "`KEY=VALUE`, where a queue's key may be short, as root.etl.capacity or root.etl.weight; no value unsets it; may be repeated")
	flags.StringSliceVar(&f.nodes, "nodes", nil, "COUNTxMEMORY/VCORES, such as 18x32GiB/32, in place of the nodes that have no label")
	flags.StringVar(&f.target, "target", "", "`QUEUE=DURATION`: find the fewest nodes at which 95% of that queue's AMs wait less")
	flags.BoolVar(&f.question.Suggest, "suggest", false, "find a few settings that cut waiting most and leave no queue notably worse")
	flags.StringVar(&f.since, "since", "", `replay from this time ("2024-03-05 09:00", or 24h for ago)`)
	flags.StringVar(&f.until, "until", "", "replay up to this time")
	choiceFlag(cmd, &f.format, "format", "text", "how to write the prediction", "text", "json", "html")
	f.redaction.register(cmd)
	return cmd
}

func (f *whatIfFlags) run(cmd *cobra.Command, paths []string) (err error) {
	zone, err := f.resolveQuestion(paths)
	if err != nil {
		return err
	}
	f.onlyAnalyzed = true
	s, loaded, err := f.open(cmd, paths)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	prediction, err := f.predict(cmd, s, loaded == nil)
	if f.redaction.know(prediction.Names); err != nil {
		return err
	}
	if suggestion := prediction.Suggestion; suggestion != nil {
		var problems []string
		suggestion.Diff, problems = patch.Diff(suggestion.Settings)
		prediction.Input.Warnings = append(prediction.Input.Warnings, problems...)
	}
	warn(cmd, prediction.Input.Warnings)
	input := cmp.Or(loaded, new(pipeline.Loaded)).Input()
	input.Warnings = append(input.Warnings, prediction.Input.Warnings...)
	prediction.Input = input
	prediction = redacted(&f.redaction, prediction, prediction.Names)
	switch out := cmd.OutOrStdout(); f.format {
	case "json":
		return render.JSON(out, prediction)
	case "html":
		return render.WhatIfHTML(out, prediction, zone)
	default:
		return render.WhatIfText(out, prediction, render.TextOptions{Colour: wantsColour(out), Zone: zone})
	}
}

func (f *whatIfFlags) resolveQuestion(paths []string) (*time.Location, error) {
	q := &f.question
	zone, err := loadZone(f.timezone)
	if err != nil {
		return nil, err
	}
	if slices.Contains(paths, "-") && slices.Contains(f.with, "-") {
		return nil, errors.New("standard input can hold the logs or the new files, not both")
	}
	if q.Since, err = parseTime("since", f.since, zone, time.Now()); err != nil {
		return nil, err
	}
	if q.Until, err = parseTime("until", f.until, zone, time.Now()); err != nil {
		return nil, err
	}
	if f.target != "" {
		queue, wait, _ := strings.Cut(f.target, "=")
		if q.TargetWait, err = model.ParseDuration(wait); err != nil || q.TargetWait < time.Second || strings.TrimSpace(queue) == "" {
			return nil, fmt.Errorf("--target %q is not a queue and a wait of a second or more, such as etl=30s", f.target)
		}
		q.TargetQueue = strings.TrimSpace(queue)
	}
	q.Cluster = f.cluster
	q.Nodes, _, err = sizes.ParseNodes(f.nodes)
	return zone, err
}

// predict reads the files of --with as a cluster of their own. They are kept out of a store that lasts.
func (f *whatIfFlags) predict(cmd *cobra.Command, s *store.Store, lasting bool) (_ model.Prediction, err error) {
	if len(f.with) > 0 {
		into, input := s, f.inputFlags
		if lasting {
			if into, err = store.OpenScratch(cmd.Context(), f.given()); err != nil {
				return model.Prediction{}, err
			}
			defer func() { err = errors.Join(err, into.Close()) }()
		}
		input.cluster += "-proposed"
		loaded, err := input.load(cmd, into, f.with)
		if err = cmp.Or(err, loaded.CheckComplete(f.with)); err != nil {
			return model.Prediction{}, fmt.Errorf("--with: %w", err)
		}
		f.question.With, f.question.WithCluster = into, input.cluster
	}
	if isTerminal(cmd.ErrOrStderr()) {
		bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetDescription("Replaying"),
			progressbar.OptionSetWidth(30), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		defer bar.Finish() //nolint:errcheck // it only clears the line
		f.question.Progress = func(done, expected int) {
			bar.ChangeMax(expected)
			_ = bar.Set(done)
		}
	}
	return pipeline.WhatIf(cmd.Context(), s, f.question)
}
