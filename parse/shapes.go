package parse

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// A line's shape is the line with every digit made a zero. A log has millions of lines and a few thousand shapes. The hot
// expressions take one digit for another, so what they found in one line of a shape is in the same places in every other.

const (
	// When there are so many shapes, all are forgotten.
	mostShapes     = 8192
	mostShapeBytes = 1024
)

// A shape is what is known of some plain lines that each begin a record, with a logger.
type shape struct {
	timestamp, logger, message span
	// matched means that the rest is known, and holds where the line is all of its record.
	matched  bool
	pattern  *pattern
	captures []namedSpan // in the message
}

type span struct{ from, to int32 }

type namedSpan struct {
	name string
	span
}

func (s span) in(text string) string { return text[s.from:s.to] }

// spanOf finds a part that was cut from a text.
func spanOf(part, text string) span {
	if part == "" {
		return span{}
	}
	from := int32(uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(text))))
	return span{from, from + int32(len(part))}
}

// shapes are those that a parser has met.
type shapes struct {
	known map[string]*shape
	last  []byte
}

// find returns what is known of a line's shape, or nil, and leaves the shape in last.
func (s *shapes) find(line string) *shape {
	s.last = slices.Grow(s.last[:0], len(line))[:len(line)]
	zeroDigits(s.last, line)
	return s.known[string(s.last)]
}

// learn keeps the header of the line that find was last given. It returns nil if that is too long.
func (s *shapes) learn(line string, h header) *shape {
	if len(line) > mostShapeBytes {
		return nil
	}
	if s.known == nil || len(s.known) == mostShapes {
		s.known = map[string]*shape{}
	}
	learnt := &shape{timestamp: spanOf(h.timestamp, line), logger: spanOf(h.logger, line), message: spanOf(h.message, line)}
	s.known[string(s.last)] = learnt
	return learnt
}

func (s *shape) header(line string) header {
	return header{timestamp: s.timestamp.in(line), logger: s.logger.in(line), message: s.message.in(line)}
}

// matchAlone is matchIn, for the message of a line that has a shape and is all of its record.
func (p *Parser) matchAlone(s *shape, logger, message string) (*pattern, captures) {
	if s.matched {
		found := p.room()
		for _, c := range s.captures {
			found = append(found, capture{c.name, c.in(message)})
		}
		return s.pattern, p.keep(found)
	}
	p.heededDigits = false
	pattern, found := p.matchIn(p.prefixed, logger, message, message)
	if !p.heededDigits {
		s.matched, s.pattern, s.captures = true, pattern, make([]namedSpan, len(found))
		for i, c := range found {
			s.captures[i] = namedSpan{c.name, spanOf(c.value, message)}
		}
	}
	return pattern, found
}

// zeroDigits copies a text eight bytes at a time. What is beyond ASCII comes out as something else that is.
func zeroDigits(into []byte, text string) {
	const ones = 0x0101010101010101
	at := 0
	for into = into[:len(text)]; at <= len(text)-8; at += 8 {
		eight := word(text[at : at+8])
		isDigit := ^((eight ^ '0'*ones) + (0x80-10)*ones) >> 7 & ones
		binary.LittleEndian.PutUint64(into[at:at+8], eight&^(isDigit*0x0f))
	}
	for ; at < len(text); at++ {
		if into[at] = text[at]; text[at]-'0' < 10 {
			into[at] = '0'
		}
	}
}
