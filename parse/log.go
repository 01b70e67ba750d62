package parse

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unsafe"

	"yarnscope/internal/charset"
	"yarnscope/internal/model"
)

var rmLogger = regexp.MustCompile(`(?:^|\.)(?:resourcemanager|rmapp|attempt|amlauncher|capacity|fair)\.`)

// lookBack is how much of the text before a line a pattern's Unless sees: some three lines.
const lookBack = 400

// A logChunk is one chunk of a log being parsed.
type logChunk struct {
	*Parser
	batch model.Batch
	text  string
	clock clock

	application string // whose log this is, if its path says
	attempt     uint32

	current           record
	lastTimed         record
	lastTimedHasEvent bool
	// timed are the last two records that have a time.
	timed     [2]timedRecord
	firstTime time.Time
}

// A record is a line with a prefix, and the lines without one that follow it.
type record struct {
	logger     string
	plain      bool // as all its lines are
	prefixed   bool // false for lines that precede every prefix
	start, end int  // in the chunk
	line       int64
	time       time.Time
	lines      []line
}

// A line is one line of a record as it was logged, though it may since have been put inside another.
type line struct {
	at     int // in the chunk
	number int64
	width  int    // with its prefix
	text   string // without, and in UTF-8
	shape  *shape // nil if it has none that is kept

	pattern  *pattern // nil if none fits
	captures captures
}

// parseLog reads a chunk again where its later lines show how the times of the earlier were meant.
func (p *Parser) parseLog(chunk *model.Chunk, zone *time.Location) model.Batch {
	c := p.readLog(chunk, clock{zone: zone, last: chunk.After})
	if c.beginsInSecondHour() {
		_, change := c.firstTime.ZoneBounds()
		return p.readLog(chunk, clock{zone: zone, last: change.Add(2 * disorder)}).batch
	}
	if chunk.Timezone == "" && chunk.Offset == 0 && len(chunk.Data) <= maxWholeBytes {
		if shown := c.shownZone(); shown != nil {
			return p.readLog(chunk, clock{zone: shown}).batch
		}
	}
	return c.batch
}

func (p *Parser) readLog(chunk *model.Chunk, times clock) *logChunk {
	c := &logChunk{Parser: p, batch: model.Batch{Chunk: chunk}, clock: times}
	c.text = unsafe.String(unsafe.SliceData(chunk.Data), len(chunk.Data)) // nothing writes to a chunk
	c.batch.Events = model.NewEvents(int(1.1 * p.eventsPerByte * float64(len(c.text))))
	defer func() { p.plain = false }()
	c.application, c.attempt = ownerOf(chunk)
	c.current.line = chunk.Line
	at, number := 0, chunk.Line
	for raw := range strings.Lines(c.text) {
		c.readLine(raw, at, number)
		at, number = at+len(raw), number+1
	}
	c.finishRecord(at)
	c.markClock(len(c.batch.Events))
	p.eventsPerByte = float64(len(c.batch.Events)) / float64(max(len(c.text), maxWholeBytes))
	return c
}

func (c *logChunk) readLine(raw string, at int, number int64) {
	width := len(trimEOL(raw))
	if known := c.shapes.find(raw); known != nil {
		h := known.header(raw)
		c.add(h, true, line{at: at, number: number, width: width, text: h.message, shape: known}, true)
		return
	}
	plain := isPlain(c.shapes.last)
	c.plain, c.heededDigits = plain, false
	h, starts := c.header(raw)
	if plain && h.logger != "" && !hasLevel(h.message) && raw[0] != '{' {
		l := line{at: at, number: number, width: width, text: h.message}
		if !c.heededDigits {
			l.shape = c.shapes.learn(raw, h)
		}
		c.add(h, starts, l, plain)
		return
	}
	first, more, several := strings.Cut(restore(h.message, h.logger != ""), "\n")
	c.add(h, starts, line{at: at, number: number, width: width, text: first}, plain)
	if !several {
		return
	}
	// Each line within it gets a place of its own, near where it stands.
	c.current.lines[len(c.current.lines)-1].width = 0
	within := len(first) + 1
	for text := range strings.SplitSeq(more, "\n") {
		c.plain = false
		h, starts := c.header(text)
		c.add(h, starts, line{at: at + min(within, width-1), number: number, text: h.message}, plain)
		within += len(text) + 1
	}
}

// add puts a line into its record. This is where a log becomes UTF-8: after the line's place in the raw bytes is known.
func (c *logChunk) add(h header, starts bool, l line, plain bool) {
	if !plain {
		l.text = charset.ToUTF8(l.text)
	}
	if starts || h.collected != "" && !c.current.prefixed {
		c.finishRecord(l.at)
		c.current = record{logger: h.logger, plain: true, prefixed: starts, start: l.at, line: l.number, lines: c.current.lines[:0]}
		if stamp := cmp.Or(h.timestamp, h.collected); stamp != "" {
			var err error
			if c.current.time, err = c.clock.read(stamp); err != nil {
				c.problem(l.number, err)
			}
		}
	}
	c.current.lines, c.current.plain = append(c.current.lines, l), c.current.plain && plain
}

func (c *logChunk) finishRecord(end int) {
	r := &c.current
	r.end = end
	if len(r.lines) == 0 {
		return
	}
	c.batch.Records++
	c.plain, c.spare = r.plain, c.block
	before := len(c.batch.Events)
	c.parseRecord(r)
	found := len(c.batch.Events) - before
	if !r.time.IsZero() {
		c.noteTimed(timedRecord{time: r.time, line: r.line})
	}
	if found > 0 && c.batch.Events[before].Type == model.TypeRMStart {
		c.markClock(before)
	}
	if !r.time.IsZero() {
		c.lastTimed, c.lastTimedHasEvent = *r, found > 0
		c.timed[1].from, c.timed[1].to = len(c.batch.Events)-found, len(c.batch.Events)
	}
}

// markClock keeps the last record with a time. How far a log's time runs matters, whatever its
// records say, so this is done before each start of the RM and at the end of each chunk.
func (c *logChunk) markClock(place int) {
	if last := &c.lastTimed; !last.time.IsZero() && !c.lastTimedHasEvent {
		clock := model.Event{Type: model.TypeClock, Origin: model.OriginMarker}
		c.locate(&clock, last, last.start, last.line)
		c.batch.Events = slices.Insert(c.batch.Events, place, clock)
	}
}

// parseRecord tries the patterns on each line of a record: what matters is often in a stack trace.
func (c *logChunk) parseRecord(r *record) {
	lines := r.lines
	if l := &lines[0]; len(lines) == 1 && l.shape != nil {
		if l.pattern, l.captures = c.matchAlone(l.shape, r.logger, l.text); l.pattern == nil {
			return
		}
	} else if dump := c.matchLines(r); !dump && len(lines) > 1 {
		lines = c.rejoin(r.logger, lines)
	}
	first := len(c.batch.Events)
	for _, l := range c.withWrapped(r.logger, lines) {
		if l.pattern == nil || l.pattern.unless != nil && l.pattern.unless.MatchString(c.text[max(l.at-lookBack, 0):l.at+l.width]) {
			continue
		}
		last := len(c.batch.Events)
		c.batch.Events = append(c.batch.Events, model.Event{})
		c.locate(&c.batch.Events[last], r, l.at, l.number)
		if err := c.fill(&c.batch.Events[last], l.pattern, l.captures, l.text); err != nil {
			c.problem(l.number, err)
			c.batch.Events = c.batch.Events[:last]
			continue
		}
		c.attribute(&c.batch.Events[last], r.logger, c.batch.Events[first:last])
		if e := &c.batch.Events[last]; e.State == model.ReasonAboveMaximum {
			nameRequester(e, c.text[r.start:r.end])
		}
	}
}

// matchLines gives each line its pattern. It reports whether the RM wrote the record on several lines by design.
func (c *logChunk) matchLines(r *record) (dump bool) {
	rest := r.lines[0].text
	if len(r.lines) > 1 {
		texts := make([]string, len(r.lines))
		for i, l := range r.lines {
			texts[i] = l.text
		}
		rest = strings.Join(texts, "\n")
	}
	for i := range r.lines {
		l := &r.lines[i]
		x := c.unprefixed
		if i == 0 && r.logger != "" {
			x = c.prefixed
		}
		l.pattern, l.captures = c.matchIn(x, r.logger, l.text, rest)
		rest = rest[min(len(l.text)+1, len(rest)):]
		// Text that was wrapped, indented and flattened again has runs of spaces.
		if (i > 0 || r.logger == "") && strings.Contains(strings.TrimSpace(l.text), "  ") {
			if p, found := c.match(r.logger, singleSpaced(l.text), ""); len(found) > len(l.captures) {
				l.pattern, l.captures = p, found
			}
		}
		dump = dump || l.pattern != nil && l.pattern.Multiline && l.pattern.origin == model.OriginRM
	}
	return dump
}

// locate places an event at a line of a record.
func (c *logChunk) locate(event *model.Event, r *record, at int, line int64) {
	chunk := c.batch.Chunk
	text := model.FirstLine(chunk.Data[at:])
	event.Offset, event.Hash, event.Line = chunk.Offset+int64(at), model.LineHash(text), line
	event.Length, event.Time = int64(len(trimEOL(c.text[at:r.end]))), r.time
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
}

// attribute gives an event the application that an earlier line of its record, or the log's path, names.
func (c *logChunk) attribute(event *model.Event, logger string, earlier []model.Event) {
	if len(earlier) > 0 && earlier[0].Origin == model.OriginRM && event.Origin != model.OriginRM {
		// An exception that clients also print, here in the RM's own log.
		event.Origin = model.OriginRM
		if event.Application == "" {
			event.Application, event.Attempt = earlier[0].Application, earlier[0].Attempt
		}
		if earlier[0].Type == model.TypeRequestRefused && event.Name == "" {
			event.Name = earlier[0].Name
		}
	}
	if event.Type == model.TypeDiagnostic && event.Origin == model.OriginClient && rmLogger.MatchString(logger) {
		event.Origin = model.OriginRM // it logs many of the messages that it sends to clients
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
