package parse

import (
	"cmp"
	"strings"

	"yarnscope/internal/charset"
	"yarnscope/internal/model"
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
	for line := range strings.Lines(charset.ToUTF8(string(head))) {
		h, ok := p.header(line)
		if found, _ := p.match("", h.message, h.message); ok || found != nil {
			return true
		}
	}
	return len(p.parseLog(&model.Chunk{Data: head}, noZone).Events) > 0 // one that is wrapped
}

// header takes a line apart, and reports whether it starts a record.
func (p *Parser) header(line string) (header, bool) {
	text, collected := trimPadding(trimEOL(line)), ""
	for depth := 0; ; depth++ {
		if !p.plain {
			text = withoutColour(text)
		}
		h, starts := p.layout(text)
		h.collected = collected
		if h.logger != "" || depth == maxEnvelopes {
			return h, starts
		}
		inner, at, wrapped := p.unwrap(text)
		if !wrapped {
			return h, starts
		}
		p.heededDigits = true
		text, collected = inner, cmp.Or(at, collected)
	}
}

// trimPadding removes what can stand before a line: the byte order mark of a file that was joined on,
// and the hole of NULs after which a log resumes if it was truncated under its writer.
func trimPadding(line string) string {
	for line != "" {
		rest := charset.TrimBOM(line)
		if line[0] == 0 {
			rest = line[1:]
		}
		if len(rest) == len(line) {
			break
		}
		line = rest
	}
	return line
}

func (p *Parser) layout(text string) (header, bool) {
	if strings.HasPrefix(text, `{"`) {
		p.heededDigits = true
		return jsonHeader(text)
	}
	if text != "" && text[0] != '\t' {
		for i, l := range p.layouts {
			if i == p.userLayouts {
				if h, found := scanDaemonHeader(text); found {
					return h, true
				}
			}
			p.prefix = p.capture(p.prefix[:0], &l.expression, text[:min(len(text), maxHeaderBytes)])
			if len(p.prefix) > 0 {
				return header{timestamp: p.prefix.get("time"), logger: p.prefix.get("logger"), message: text[len(p.prefix.get("matched")):]}, true
			}
		}
	}
	return header{message: text}, false
}
