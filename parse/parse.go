// Package parse turns chunks of logs and configuration files into events. It does no I/O, and what
// it makes of a chunk depends on nothing but that chunk.
package parse

import (
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/vjeantet/grok"

	"yarnscope/internal/matcher"
	"yarnscope/internal/model"
)

var builtIn = sync.OnceValues(loadLibrary)

// A Parser parses chunks. It is not safe for concurrent use; make one per goroutine.
type Parser struct {
	*library
	grok  *grok.Grok
	zones map[string]*time.Location

	plain bool // the text in hand is known to be ASCII, and to have none of escapeMarkers
	// heededDigits is set by whatever may find something else in another line of the same shape.
	heededDigits bool
	shapes       shapes
	// application is the last that an id named.
	application string
	// These are kept from line to line, so that a line which gives no event allocates nothing.
	found        matcher.Match
	candidates   []int
	block, spare captures // for those of a record; and what is left of it
	prefix       captures
	// eventsPerByte is that of the last chunk, which spares the next one's list from growing.
	eventsPerByte float64
}

// New returns a parser with the built-in patterns, or with a user's if they are given.
func New(userPatterns ...*Patterns) (*Parser, error) {
	lib, err := builtIn()
	if err != nil {
		return nil, fmt.Errorf("load patterns: %w", err)
	}
	for _, patterns := range userPatterns {
		if patterns != nil {
			lib = patterns.library
		}
	}
	return newParserOf(lib)
}

func newParserOf(lib *library) (*Parser, error) {
	grok, err := lib.newGrok()
	if err != nil {
		return nil, fmt.Errorf("load patterns: %w", err)
	}
	return &Parser{library: lib, grok: grok, zones: map[string]*time.Location{"": noZone}}, nil
}

// Parse returns a chunk's events. An error means that nothing in the chunk could be used, and names the cause.
func (p *Parser) Parse(chunk *model.Chunk) (model.Batch, error) {
	if chunk.Document {
		return parseDocument(chunk)
	}
	zone, err := p.zone(chunk.Timezone)
	if err != nil {
		return model.Batch{}, fmt.Errorf("%s: %w", chunk.Path, err)
	}
	batch := p.parseLog(chunk, zone)
	noteZones(batch.Events)
	return batch, nil
}

// noZone is UTC where none was given. It tells such times from those that say that they are in UTC.
var noZone = time.FixedZone("UTC", 0)

func (p *Parser) zone(name string) (zone *time.Location, err error) {
	if zone = p.zones[name]; zone == nil {
		if zone, err = model.LoadZone(name); err == nil {
			p.zones[name] = zone
		}
	}
	return zone, err
}

// noteZones records, in the events by which logs are compared, how many seconds ahead of UTC their
// times were taken to be. Advice about a wrong zone starts from that.
func noteZones(events []model.Event) {
	for i := range events {
		switch e := &events[i]; e.Type {
		case model.TypeAppNamed, model.TypeAMStart, model.TypeAllocated, model.TypeContainerLaunched,
			model.TypeAppState, model.TypeAttemptState, model.TypeAMRegistered, model.TypeContainerState:
			if _, ahead := e.Time.Zone(); ahead != 0 {
				setField(e, "utc_offset", strconv.Itoa(ahead))
			}
		}
	}
}
