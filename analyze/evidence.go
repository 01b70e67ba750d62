package analyze

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"yarnscope/internal/model"
)

type evidenceLine struct {
	Ref  []uint64   `ch:"ref"`
	Path string     `ch:"path"`
	Line int64      `ch:"line"`
	Time *time.Time `ch:"time"`
	Text string     `ch:"text"`
}

type evidenceLines map[[3]uint64]evidenceLine

// evidence fetches the text of the records that the incidents cite.
func (d database) evidence(ctx context.Context, incidents []*incident) (evidenceLines, error) {
	lines := evidenceLines{}
	var sources []uint64
	var offsets []int64
	for _, i := range incidents {
		for _, c := range i.longest.best.evidence {
			if len(c.ref) == 3 {
				sources, offsets = append(sources, c.ref[0]), append(offsets, int64(c.ref[1]))
			}
		}
	}
	if len(sources) == 0 {
		return lines, nil
	}
	var rows []evidenceLine
	err := d.ask(ctx, &rows, "*", "evidence", parameters{"sources": sources, "offsets": offsets})
	for _, row := range rows {
		lines[[3]uint64(row.Ref)] = row
	}
	return lines, err
}

// quote returns the cited lines, each once, by file and line.
func (lines evidenceLines) quote(citations []citation) []model.Evidence {
	evidence := []model.Evidence{}
	for _, c := range citations {
		if len(c.ref) != 3 {
			continue
		}
		row, found := lines[[3]uint64(c.ref)]
		if !found {
			continue // retention removed it between two queries
		}
		text := strings.Split(row.Text, "\n")
		at := max(slices.IndexFunc(text, func(line string) bool { return strings.Contains(line, c.needle) }), 0)
		evidence = append(evidence, model.Evidence{Source: row.Path, Line: row.Line + int64(at), Time: wholeSeconds(row.Time), Text: strings.TrimSpace(text[at])})
	}
	place := func(a, b model.Evidence) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Line, b.Line))
	}
	slices.SortStableFunc(evidence, place)
	return slices.CompactFunc(evidence, func(a, b model.Evidence) bool { return place(a, b) == 0 && a.Text == b.Text })
}
