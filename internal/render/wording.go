package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"yarnscope/internal/model"
)

// What text, Markdown and HTML say in the same words.

// verdict sums up a report. It is empty where the one finding is the verdict.
func verdict(report model.Report) (colour, text string) {
	if report.Checked != nil {
		return checkVerdict(report)
	}
	findings, seen := report.Findings, report.Examined
	starved := map[string]bool{}
	incidents := 0
	for _, f := range findings {
		if f.Kind == model.KindStarved {
			incidents++
			for _, id := range f.Applications {
				starved[id] = true
			}
		}
	}
	switch {
	case incidents > 0 && len(findings) == 1:
		return red, ""
	case incidents > 0:
		return red, fmt.Sprintf("%s starved, in %s.", plural(max(len(starved), 1), "application"), plural(incidents, "incident"))
	case slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Kind == model.KindLookalike }):
		return yellow, "The input shows a failure that is not starvation."
	case seen.Applications == 0 && seen.Waits == 0:
		return yellow, "The input shows no application, so it cannot show one starving."
	case seen.Filtered:
		return green, "No application that the filters select starved."
	default:
		return green, "No application starved."
	}
}

func checkVerdict(report model.Report) (colour, text string) {
	switch risks := len(report.Findings); {
	case report.Checked.Incomplete:
		return red, fmt.Sprintf("Part of the configuration could not be read. The rest has %s.", plural(risks, "risk"))
	case risks == 0:
		return green, "No risk was found in the configuration."
	default:
		return yellow, fmt.Sprintf("The configuration has %s.", plural(risks, "risk"))
	}
}

func kindName(kind string) string {
	if kind == model.KindLookalike {
		return notStarvation
	}
	return kind
}

// A clock writes times in one zone.
type clock struct{ zone *time.Location }

func newClock(zone *time.Location) clock { return clock{cmp.Or(zone, time.UTC)} }

func (c clock) time(t time.Time) string { return t.In(c.zone).Format(time.DateTime + " MST") }

func (c clock) span(from, to time.Time) string {
	end, _ := strings.CutPrefix(c.time(to), from.In(c.zone).Format(time.DateOnly+" "))
	return from.In(c.zone).Format(time.DateTime) + " to " + end
}

type labelled struct{ Label, Text string }

// when is empty for a finding with no times.
func (c clock) when(f model.Finding) labelled {
	switch {
	case f.Since == nil:
		return labelled{}
	case f.Until == nil && f.Kind == model.KindStarved && f.WaitedSeconds == 0:
		return labelled{"Waiting", "at " + c.time(*f.Since) + "; the input does not show for how long"}
	case f.Until == nil && f.Kind == model.KindStarved:
		return labelled{"Waited", fmt.Sprintf("%s from %s; not over when the input ends", duration(f.WaitedSeconds), c.time(*f.Since))}
	case f.WaitedSeconds == 0 || f.Until == nil:
		return labelled{"At", c.time(*f.Since)}
	default:
		return labelled{"Waited", fmt.Sprintf("%s, %s", duration(f.WaitedSeconds), c.span(*f.Since, *f.Until))}
	}
}

// extent says what a report rests on.
func (c clock) extent(report model.Report) string {
	if checked := report.Checked; checked != nil {
		return fmt.Sprintf("Checked %s, for Hadoop %s.", plural(checked.Settings, "setting"), cmp.Or(checked.HadoopVersion, "of unknown version"))
	}
	seen, input := report.Examined, report.Input
	text := fmt.Sprintf("Examined %s: %s, %s, %s, %s and %s", plural(input.Files, "file"), plural(input.Records, "record"), plural(input.Events, "event"),
		plural(seen.Applications, "application"), plural(seen.Containers, "container"), plural(seen.Nodes, "node"))
	if seen.From != nil {
		text += ", " + c.span(*seen.From, *seen.To)
	}
	text += "."
	if seen.Waits > 0 {
		text += fmt.Sprintf(" The longest of %s was %s; --min-wait is %s.", plural(seen.Waits, "wait"), duration(seen.LongestWaitSeconds), duration(seen.MinWaitSeconds))
	}
	if blind := seen.Applications - seen.WithDemand; blind > 0 {
		text += fmt.Sprintf(" The asks of %s are not in the input (they are in AM logs), so there only the wait for the AM can be seen.", plural(blind, "application"))
	}
	return text
}

func holding(h model.Holder) string {
	return fmt.Sprintf("%s MB, %s", grouped(h.MemoryMB), plural(int(h.VCores), "vcore"))
}

// An option is the fixes that apply together.
type option struct {
	Number  int
	Fixes   []model.Fix
	Applies []string
}

func options(fixes []model.Fix) (list []option) {
	for i, fix := range fixes {
		if i == 0 || fix.Option != fixes[i-1].Option {
			list = append(list, option{Number: fix.Option})
		}
		last := &list[len(list)-1]
		if last.Fixes = append(last.Fixes, fix); !slices.Contains(last.Applies, fix.Apply) {
			last.Applies = append(last.Applies, fix.Apply)
		}
	}
	return list
}

// A section is a list under a title.
type section struct {
	Title string
	Lines []string
}

// caveats are the lists that follow a finding's evidence, without the empty ones.
func caveats(f model.Finding) []section {
	return slices.DeleteFunc([]section{
		{"Would bind next, so the fixes cover it too", reasons(f.AlsoBinding)},
		{"Files that disagree with the log", f.Mismatches},
		{"Ruled out", reasons(f.RuledOut)},
		{"Assumed", f.Assumed},
	}, func(s section) bool { return len(s.Lines) == 0 })
}
