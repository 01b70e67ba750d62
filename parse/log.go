package parse

import (
	"fmt"
	"strings"
	"time"

	"yarnscope/internal/model"
)

// A logChunk is one chunk of a log being parsed.
type logChunk struct {
	*Parser
	batch model.Batch
	text  string
	zone  *time.Location

	application string // whose log this is, if its path says
	attempt     uint32
}

// A record is a line with a prefix, and the lines without one that follow it.
type record struct {
	header
	start, end int // in the chunk
	line       int64
	time       time.Time
}

func (p *Parser) parseLog(chunk *model.Chunk, zone *time.Location) model.Batch {
	log := logChunk{Parser: p, batch: model.Batch{Chunk: chunk}, text: string(chunk.Data), zone: zone}
	log.application, log.attempt = ownerOf(chunk)
	log.read()
	return log.batch
}

func (c *logChunk) read() {
	var current, lastTimed record
	lastTimedHasEvent := false
	// How far a log's time runs matters, whatever its records say. So the last record before each
	// start of the RM, and of each chunk, is kept at least as a clock.
	markClock := func() {
		if !lastTimed.time.IsZero() && !lastTimedHasEvent {
			clock := c.locate(&lastTimed, lastTimed.start, lastTimed.line)
			clock.Type, clock.Origin = model.TypeClock, model.OriginMarker
			c.batch.Events = append(c.batch.Events, clock)
		}
	}
	finish := func(end int) {
		if current.end = end; current.end == current.start {
			return
		}
		c.batch.Records++
		before := len(c.batch.Events)
		c.parseRecord(&current)
		found := c.batch.Events[before:]
		if len(found) > 0 && found[0].Type == "rm_start" {
			markClock()
		}
		if !current.time.IsZero() {
			lastTimed, lastTimedHasEvent = current, len(found) > 0
		}
	}

	number := c.batch.Chunk.Line
	current.line = number
	at := 0
	for line := range strings.Lines(c.text) {
		if h, ok := c.header(line); ok {
			finish(at)
			current = record{header: h, start: at, line: number}
			if h.timestamp != "" {
				var err error
				if current.time, err = parseTime(h.timestamp, c.zone); err != nil {
					c.problem(number, err)
				}
			}
		}
		at += len(line)
		number++
	}
	finish(at)
	markClock()
}

// parseRecord tries the patterns on each line of a record: what matters is often in a stack trace.
func (c *logChunk) parseRecord(r *record) {
	first := len(c.batch.Events)
	at, number := r.start, r.line
	for line := range strings.Lines(c.text[r.start:r.end]) {
		message, rest := trimEOL(line), c.text[at:r.end]
		if at == r.start && r.decoded != "" {
			message, rest = r.decoded, r.decoded
		} else if at == r.start {
			message, rest = message[min(r.length, len(message)):], rest[r.length:]
		}
		if p, captures := c.match(r.logger, message, rest); p != nil {
			event := c.locate(r, at, number)
			if err := fill(&event, p, captures, message); err != nil {
				c.problem(number, err)
			} else {
				c.attribute(&event, c.batch.Events[first:])
				c.batch.Events = append(c.batch.Events, event)
			}
		}
		at += len(line)
		number++
	}
}

// locate returns an event that is only placed: at a line of a record.
func (c *logChunk) locate(r *record, at int, line int64) model.Event {
	chunk := c.batch.Chunk
	text := model.FirstLine(chunk.Data[at:])
	event := model.Event{
		Offset: chunk.Offset + int64(at),
		Hash:   model.LineHash(text),
		Line:   line,
		Length: int64(len(trimEOL(c.text[at:r.end]))),
		Time:   r.time,
	}
	if text[len(text)-1] != '\n' {
		event.Unfinished = uint32(len(model.TrimEOL(text)))
	}
	if chunk.Line == 0 {
		event.Line = 0 // the shipper does not say
	}
	if chunk.Unplaced {
		event.Offset = 0
		if _, ahead := r.time.Zone(); !r.time.IsZero() { // as written, so that it does not change with the zone
			event.Offset = r.time.UnixMilli() + int64(ahead)*1000
		}
	}
	return event
}

// attribute gives an event the application that an earlier line of its record, or the log's path, names.
func (c *logChunk) attribute(event *model.Event, earlier []model.Event) {
	if len(earlier) > 0 && earlier[0].Origin == model.OriginRM && event.Origin != model.OriginRM {
		// An exception that clients also print, here in the RM's own log.
		event.Origin = model.OriginRM
		if event.Application == "" {
			event.Application, event.Attempt = earlier[0].Application, earlier[0].Attempt
		}
		if earlier[0].Type == "ask_refused" && event.Name == "" {
			event.Name = earlier[0].Name
		}
	}
	if event.Origin != model.OriginRM && (event.Application == "" || event.Application == c.application && event.Attempt == 0) {
		event.Application, event.Attempt = c.application, c.attempt
	}
}

func (c *logChunk) problem(line int64, err error) {
	c.batch.Problems = append(c.batch.Problems, fmt.Sprintf("%s:%d: %v", c.batch.Chunk.Path, line, err))
}

func trimEOL(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}
