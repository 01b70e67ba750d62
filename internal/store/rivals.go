package store

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/sql"
)

// A rival is a row, stored or about to be, that another for the same place may have to outrank.
type rival struct {
	Cluster    string `ch:"cluster"`
	Source     uint64 `ch:"source_id"`
	Offset     int64  `ch:"offset"`
	Hash       uint64 `ch:"hash"`
	Version    uint64 `ch:"version"`
	Unfinished uint32 `ch:"unfinished"`
	Text       string `ch:"said"`
}

type sourceKey struct {
	cluster string
	source  uint64
}

type lineKey struct {
	offset int64
	hash   uint64
}

// rivalry settles the two cases that a row's version cannot: a line that was first read unfinished,
// and so has two hashes; and parsing anew, where the later row must win and some must go.
type rivalry struct {
	replace bool
	none    bool // no chunk covers what another has
	rivals  map[sourceKey]map[lineKey]rival
	// unfinishedAt has the offsets at which an unfinished line is coming.
	unfinishedAt map[int64]bool
}

func (s *Store) rivals(ctx context.Context, batches []model.Batch, replace bool) (*rivalry, error) {
	r := &rivalry{replace: replace, rivals: map[sourceKey]map[lineKey]rival{}, unfinishedAt: map[int64]bool{}}
	clusters, spans := map[string]bool{}, map[uint64][2]int64{}
	for _, batch := range batches {
		chunk := batch.Chunk
		if len(chunk.Data) == 0 {
			continue
		}
		span, seen := spans[chunk.Source]
		if !seen {
			span = [2]int64{math.MaxInt64, 0}
		}
		if !chunk.Unplaced {
			span = [2]int64{min(span[0], chunk.Offset), max(span[1], chunk.Offset+int64(len(chunk.Data)))}
		}
		for i := range batch.Events {
			event := &batch.Events[i]
			span = [2]int64{min(span[0], event.Offset), max(span[1], event.Offset)}
			if event.Unfinished > 0 {
				r.unfinishedAt[event.Offset] = true
			}
		}
		clusters[chunk.Cluster], spans[chunk.Source] = true, span
	}
	if len(spans) == 0 {
		return r, nil
	}
	var sources []uint64
	var froms, tos []int64
	for source, span := range spans {
		sources, froms, tos = append(sources, source), append(froms, span[0]), append(tos, span[1])
	}
	var stored []rival
	err := s.Select(ctx, &stored, sql.Query("rivals"), map[string]any{
		"clusters": slices.Collect(maps.Keys(clusters)), "sources": sources, "froms": froms, "tos": tos,
		"from": slices.Min(froms), "to": slices.Max(tos), "all": replace,
		"unfinished": slices.AppendSeq([]int64{}, maps.Keys(r.unfinishedAt)),
	})
	for i := 0; i < len(stored) && err == nil; i++ {
		old := stored[i]
		old.Text, err = s.left.text(old.Source, old.Offset, old.Hash, old.Text)
		r.add(old)
	}
	return r, err
}

func (r *rivalry) add(next rival) {
	source, line := sourceKey{next.Cluster, next.Source}, lineKey{next.Offset, next.Hash}
	if r.rivals[source] == nil {
		r.rivals[source] = map[lineKey]rival{}
	}
	if old, found := r.rivals[source][line]; !found || next.Version > old.Version {
		r.rivals[source][line] = next
	}
}

// settle returns what to write for one chunk, given its own rows.
func (r *rivalry) settle(batch *model.Batch, rows []row) []row {
	chunk := batch.Chunk
	rivals := r.rivals[sourceKey{chunk.Cluster, chunk.Source}]
	fresh := map[lineKey]bool{}
	if len(rivals) > 0 {
		rows = slices.DeleteFunc(rows, func(own row) bool { return own.Unfinished > 0 && isFinishedIn(rivals, own.Event) })
		for i, own := range rows {
			line := lineKey{own.Offset, own.Hash}
			if old, found := rivals[line]; found && r.replace {
				rows[i].version = max(own.version, old.Version+1)
			}
			fresh[line] = true
		}
	}
	for line, old := range rivals {
		if !fresh[line] && r.displaces(chunk, old) {
			gone := &model.Event{Offset: old.Offset, Hash: old.Hash}
			rows = append(rows, row{Event: gone, chunk: chunk, version: old.Version + 1, dropped: true})
		}
	}
	for _, own := range rows {
		if own.Type != model.TypeDocument && (r.replace || own.dropped || r.unfinishedAt[own.Offset]) {
			r.add(rival{chunk.Cluster, chunk.Source, own.Offset, own.Hash, own.version, own.Unfinished, own.Text})
		}
	}
	return rows
}

// isFinishedIn reports whether the rest of an unfinished line is already known.
func isFinishedIn(rivals map[lineKey]rival, event *model.Event) bool {
	for line, other := range rivals {
		if line.offset == event.Offset && len(other.Text) > len(event.Text) && strings.HasPrefix(other.Text, event.Text) {
			return true
		}
	}
	return false
}

// displaces reports whether a chunk, which gives no event for a rival's line, shows that the rival must go.
// Another file with the same first line has other lines at these offsets, and keeps its rows.
func (r *rivalry) displaces(chunk *model.Chunk, old rival) bool {
	line := chunk.LineAt(old.Offset)
	if old.Unfinished > 0 && len(line) > int(old.Unfinished) {
		return model.LineHash(line[:old.Unfinished]) == old.Hash
	}
	// The hash is of the line with its end, of which it drops one CR, and there may be two.
	return r.replace && (chunk.Document || line != nil && model.LineHash(model.FirstLine(chunk.Data[old.Offset-chunk.Offset:])) == old.Hash)
}
