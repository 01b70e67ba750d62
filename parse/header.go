package parse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// maxHeaderBytes is far more than any prefix needs, and spares the layouts a 40 KB class path.
const maxHeaderBytes = 512

// maxEnvelopes allows for a container's log, collected by journald and quoted in a mail.
const maxEnvelopes = 4

// A header is what stands before a line's message. Only a record's first line has a timestamp or logger.
type header struct {
	timestamp string
	logger    string
	collected string // the time on an envelope
	message   string // the rest of the line
}

// StartsRecord reports whether a line begins a record, rather than continuing the one before it.
func (p *Parser) StartsRecord(line []byte) bool {
	_, ok := p.header(string(line))
	return ok
}

// IsLog reports whether a file's first lines hold a record or a known message.
func (p *Parser) IsLog(head []byte) bool {
	for line := range strings.Lines(string(head)) {
		h, ok := p.header(line)
		if found, _ := p.match("", h.message, h.message); ok || found != nil {
			return true
		}
	}
	return false
}

// header takes a line apart, and reports whether it starts a record.
func (p *Parser) header(line string) (header, bool) {
	// A log that was truncated under its writer resumes after a hole of NULs.
	text, collected := strings.TrimLeft(trimEOL(line), "\x00\ufeff"), ""
	for depth := 0; ; depth++ {
		text = withoutColour(text)
		h, starts := p.layout(text)
		h.collected = collected
		if h.logger != "" || depth == maxEnvelopes {
			return h, starts
		}
		inner, at, wrapped := unwrap(text)
		if !wrapped {
			return h, starts
		}
		text, collected = inner, cmp.Or(at, collected)
	}
}

func (p *Parser) layout(text string) (header, bool) {
	if strings.HasPrefix(text, `{"`) {
		return sparkJSON(text)
	}
	if text != "" && text[0] != '\t' {
		for _, l := range p.layouts {
			if captures, ok := p.capture(l.expression, text[:min(len(text), maxHeaderBytes)]); ok {
				return header{timestamp: captures["time"], logger: captures["logger"], message: text[len(captures["matched"]):]}, true
			}
		}
	}
	return header{message: text}, false
}

// sparkJSON reads a line of Spark 4's structured logging.
func sparkJSON(line string) (header, bool) {
	var entry struct {
		TS, Level, Msg, Logger string
		Exception              struct{ Msg string }
	}
	if json.Unmarshal([]byte(line), &entry) != nil || entry.Level == "" || entry.Msg == "" {
		return header{message: line}, false
	}
	message := strings.TrimSpace(entry.Msg + " " + entry.Exception.Msg)
	return header{timestamp: entry.TS, logger: entry.Logger, message: strings.ReplaceAll(message, "\n", " ")}, true
}

// parseTime reads a TIMESTAMP. zone applies unless the text carries its own.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	form := []byte("2006-01-02 15:04:05")
	switch {
	case len(text) >= 17 && text[2] == '/':
		form = []byte("06/01/02 15:04:05")
	case len(text) >= len(form):
		form[4], form[7], form[10] = text[4], text[7], text[10]
	}
	if len(text) > len(form) {
		switch tail := text[len(form):]; {
		case strings.Contains(tail, ":") || strings.HasSuffix(tail, "Z"):
			form = append(form, "Z07:00"...)
		case strings.ContainsAny(tail, "+-"):
			form = append(form, "Z0700"...)
		}
	}
	at, err := time.ParseInLocation(string(form), text, zone) // it accepts a fraction after the seconds
	if err != nil || at.Year() < 1971 || at.Year() > 2200 {
		return time.Time{}, fmt.Errorf("%q is not a valid time", text)
	}
	return at, nil
}
