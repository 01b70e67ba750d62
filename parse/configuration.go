package parse

import (
	"bytes"
	"fmt"
	"regexp"

	"yarnscope/internal/model"
)

var (
	xmlOpening = regexp.MustCompile(`^\s*<(?:\?xml|!--|!DOCTYPE|configuration|allocations|property)`)
	listEntry  = regexp.MustCompile(`^\s*([A-Za-z][\w-]*(?:\.[\w-]+)+)(?:\s*[=:]\s*|\s+)(.*?)\s*$`)
)

// isConfiguration reports whether head is the start of a configuration file, in XML or as key=value lines.
func isConfiguration(head []byte) bool {
	if xmlOpening.Match(head) {
		return true
	}
	entries, others, relevant := 0, 0, false
	for line := range bytes.Lines(head) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		if match := listEntry.FindSubmatch(line); match != nil {
			entries++
			relevant = relevant || relevantKey.Match(match[1])
		} else if others++; others > entries+2 { // room for a title or two
			return false
		}
	}
	return relevant && entries >= others
}

// A setting is one value in a configuration file.
type setting struct {
	queue, key, value string
	offset            int64
}

func parseConfiguration(chunk *model.Chunk) (model.Batch, error) {
	settings, file := listSettings(chunk.Data), ""
	if xmlOpening.Match(chunk.Data) {
		var err error
		if settings, file, err = xmlSettings(chunk.Data); err != nil {
			return model.Batch{}, fmt.Errorf("%s:%w", chunk.Path, err)
		}
	}
	batch := model.Batch{Chunk: chunk, Records: len(settings)}
	batch.Events = append(batch.Events, model.Event{
		Type: model.TypeDocument, Origin: model.OriginMarker, Line: 1, Time: chunk.Modified,
		Hash: model.LineHash(fmt.Append(nil, chunk.Path, chunk.Modified.UnixMilli())),
	})
	line, counted := int64(1), int64(0)
	for _, s := range settings {
		home, text := file, s.key+" = "+s.value
		if s.queue != "" {
			text = s.queue + ": " + text
		}
		if home == "" {
			if !keeps(s.key) {
				continue
			}
			home, s.queue = homeOf(s.key), capacityQueueOf(s.key)
		}
		line += int64(bytes.Count(chunk.Data[counted:s.offset], []byte{'\n'}))
		counted = s.offset
		batch.Events = append(batch.Events, model.Event{
			Type: model.TypeSetting, Origin: model.OriginConfig, Offset: s.offset, Line: line,
			Hash: model.LineHash([]byte(s.key)), Queue: s.queue, Name: s.key,
			Fields: map[string]string{"value": s.value, "file": home},
			Text:   excerpt(text),
		})
	}
	return batch, nil
}

func listSettings(data []byte) []setting {
	var settings []setting
	var offset int64
	for line := range bytes.Lines(data) {
		if match := listEntry.FindSubmatch(line); match != nil {
			settings = append(settings, setting{key: string(match[1]), value: string(match[2]), offset: offset})
		}
		offset += int64(len(line))
	}
	return settings
}
