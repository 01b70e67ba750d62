// Package parse turns chunks of logs and configuration files into events. It does no I/O, and what
// it makes of a chunk depends on nothing but that chunk.
package parse

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/vjeantet/grok"

	"yarnscope/internal/model"
)

var builtIn = sync.OnceValues(loadLibrary)

// A Parser parses chunks. It is not safe for concurrent use; make one per goroutine.
type Parser struct {
	*library
	grok  *grok.Grok
	zones map[string]*time.Location
}

// New returns a parser with the built-in patterns.
func New() (*Parser, error) {
	lib, err := builtIn()
	if err != nil {
		return nil, fmt.Errorf("load patterns: %w", err)
	}
	matcher, err := lib.newGrok()
	if err != nil {
		return nil, fmt.Errorf("load patterns: %w", err)
	}
	return &Parser{library: lib, grok: matcher, zones: map[string]*time.Location{}}, nil
}

// Parse returns a chunk's events. An error means that nothing in the chunk could be used, and names the cause.
func (p *Parser) Parse(chunk *model.Chunk) (model.Batch, error) {
	if chunk.Document {
		return parseDocument(chunk)
	}
	zone, known := p.zones[chunk.Timezone]
	if !known {
		var err error
		if zone, err = time.LoadLocation(chunk.Timezone); err != nil {
			return model.Batch{}, fmt.Errorf("%s: %w", chunk.Path, err)
		}
		p.zones[chunk.Timezone] = zone
	}
	log := logChunk{Parser: p, batch: model.Batch{Chunk: chunk}, text: string(chunk.Data), zone: zone}
	log.application, log.attempt = ownerOf(chunk)
	log.read()
	return log.batch, nil
}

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

// match returns the first pattern that fits a message. rest is the record from that message on.
func (p *Parser) match(logger, message, rest string) (*pattern, map[string]string) {
	for _, candidate := range p.patterns {
		if !strings.Contains(message, candidate.literal) || !candidate.accepts(logger) {
			continue
		}
		text := message
		if candidate.Multiline {
			text = rest
		}
		if captures, ok := p.capture(candidate.expression, text); ok {
			return candidate, captures
		}
	}
	return nil, nil
}

// capture runs one grok expression. The built-in ones are known to compile: their examples are tested.
func (p *Parser) capture(expression, text string) (map[string]string, bool) {
	captures, _ := p.grok.Parse(expression, text)
	return captures, len(captures) > 0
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
