package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"yarnscope/ingest"
	"yarnscope/internal/model"
)

// maxProblems bounds the unreadable lines listed for a file. The rest are counted.
const maxProblems = 5

// A tally counts what a load has read, file by file.
type tally struct {
	mu       sync.Mutex
	warnings []string
	files    map[string]*fileTally
}

type fileTally struct {
	document, auxiliary       bool
	records, events, problems int
}

func (t *tally) warn(message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.warnings = append(t.warnings, message)
}

func (t *tally) count(batch *model.Batch) {
	if t.files == nil {
		t.files = map[string]*fileTally{}
	}
	file := t.files[batch.Chunk.Path]
	if file == nil {
		file = &fileTally{document: batch.Chunk.Document, auxiliary: batch.Chunk.Auxiliary}
		t.files[batch.Chunk.Path] = file
	}
	file.records += batch.Records
	file.events += countEvents(batch)
	for _, problem := range batch.Problems {
		if file.problems++; file.problems <= maxProblems {
			t.warn(problem)
		}
	}
}

// checkZones reports the rules that applied to nothing, which are most likely mistyped.
func (t *tally) checkZones(rules []ingest.ZoneRule) {
	paths := slices.Collect(maps.Keys(t.files))
	for _, rule := range rules {
		if !slices.ContainsFunc(paths, rule.Matches) {
			t.warn(fmt.Sprintf("--timezone %s=%s matches none of the files that were read", rule.Glob, rule.Zone))
		}
	}
}

func (t *tally) result() model.Input {
	input := model.Input{Files: len(t.files), Warnings: append([]string{}, t.warnings...)}
	for path, file := range t.files {
		input.Records += file.records
		input.Events += file.events
		switch {
		case file.problems > maxProblems:
			input.Warnings = append(input.Warnings, fmt.Sprintf("%s: %d lines in all could not be read", path, file.problems))
		case file.auxiliary:
		case file.events == 0 && file.document:
			input.Warnings = append(input.Warnings, path+": no setting in it bears on scheduling")
		case file.events == 0:
			input.Warnings = append(input.Warnings, path+": no line in it is a YARN scheduling message that yarnscope knows")
		}
	}
	slices.Sort(input.Warnings)
	return input
}

// countEvents leaves out the markers, which no view shows.
func countEvents(batch *model.Batch) (count int) {
	for i := range batch.Events {
		if batch.Events[i].Origin != model.OriginMarker {
			count++
		}
	}
	return count
}
