package store

import (
	"time"

	"yarnscope/internal/model"
)

// A column of event_log takes its values from rows. What it returns lasts until it is asked again.
type column struct {
	name   string
	values func([]row) any
	// isVaried marks text of which few rows have the same.
	isVaried bool
}

func eventColumns(now time.Time) []column {
	return []column{
		columnOf("cluster", func(r row) string { return r.chunk.Cluster }),
		columnOf("source_id", func(r row) uint64 { return r.chunk.Source }),
		columnOf("offset", func(r row) int64 { return r.Offset }),
		columnOf("hash", func(r row) uint64 { return r.Hash }),
		columnOf("version", func(r row) uint64 { return r.version }),
		columnOf("dropped", func(r row) bool { return r.dropped }),
		columnOf("unfinished", func(r row) uint32 { return r.Unfinished }),
		columnOf("ingested_at", func(row) time.Time { return now }),
		columnOf("path", func(r row) string { return r.chunk.Path }),
		columnOf("line", func(r row) int64 { return r.Line }),
		columnOf("time", func(r row) *time.Time { return nullableTime(&r.Time) }),
		columnOf("type", func(r row) string { return r.Type }),
		columnOf("origin", func(r row) string { return r.Origin }),
		columnOf("framework", func(r row) string { return r.Framework }),
		columnOf("application_id", func(r row) string { return r.Application }),
		columnOf("attempt", func(r row) uint32 { return r.Attempt }),
		variedColumnOf("container_id", func(r row) string { return r.Container }),
		columnOf("node_id", func(r row) string { return r.Node }),
		columnOf("queue", func(r row) string { return r.Queue }),
		columnOf("user", func(r row) string { return r.User }),
		columnOf("state", func(r row) string { return r.State }),
		columnOf("name", func(r row) string { return r.Name }),
		columnOf("count", func(r row) int64 { return r.Count }),
		columnOf("priority", func(r row) *int64 { return nullable(&r.Priority) }),
		columnOf("memory_mb", func(r row) *int64 { return nullable(&r.Size.MemoryMB) }),
		columnOf("vcores", func(r row) *int64 { return nullable(&r.Size.VCores) }),
		columnOf("used_mb", func(r row) *int64 { return nullable(&r.Used.MemoryMB) }),
		columnOf("used_vcores", func(r row) *int64 { return nullable(&r.Used.VCores) }),
		columnOf("free_mb", func(r row) *int64 { return nullable(&r.Free.MemoryMB) }),
		columnOf("free_vcores", func(r row) *int64 { return nullable(&r.Free.VCores) }),
		columnOf("fields", func(r row) map[string]string { return r.Fields }),
		variedColumnOf("text", func(r row) string { return r.Text }),
	}
}

func columnOf[T any](name string, value func(row) T) column {
	var values []T
	return column{name: name, values: func(rows []row) any {
		values = values[:0]
		for _, r := range rows {
			values = append(values, value(r))
		}
		return values
	}}
}

func variedColumnOf(name string, value func(row) string) column {
	c := columnOf(name, value)
	c.isVaried = true
	return c
}

func nullable(number *model.Optional) *int64 {
	if !number.Known {
		return nil
	}
	return &number.Value
}

func nullableTime(t *time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return t
}
