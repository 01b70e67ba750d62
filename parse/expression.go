package parse

import (
	"strings"

	"yarnscope/internal/matcher"
)

// An expression is grok text, ready to run.
type expression struct {
	grok string
	// fast is set for the few that run on most lines of a busy log. A test holds it to grok's answers.
	fast *matcher.Matcher
}

// captures are the named parts of a match that are not empty. The whole of it is named "matched".
type captures []capture

type capture struct{ name, value string }

func (c captures) get(name string) string {
	for i := len(c) - 1; i >= 0; i-- {
		if c[i].name == name {
			return c[i].value
		}
	}
	return ""
}

// compileFast compiles the faster matcher from the same text.
func (e *expression) compileFast(definitions map[string]string) (err error) {
	e.fast, err = matcher.Compile(expand(e.grok, definitions))
	return err
}

// expand writes out grok's references.
func expand(text string, definitions map[string]string) string {
	return grokReference.ReplaceAllStringFunc(text, func(reference string) string {
		name, alias, named := strings.Cut(reference[2:len(reference)-1], ":")
		if named {
			return "(?P<" + alias + ">" + expand(definitions[name], definitions) + ")"
		}
		return "(?:" + expand(definitions[name], definitions) + ")"
	})
}

// capture runs an expression, and adds what it finds to a list. All are known to compile: their examples have been tried.
func (p *Parser) capture(into captures, e *expression, text string) captures {
	if e.fast != nil && (p.plain || asciiPrefix(text) == len(text)) {
		p.heededDigits = p.heededDigits || e.fast.TellsDigitsApart
		if found, sure := e.fast.Find(text, &p.found); sure && !found {
			return into
		} else if sure {
			for group, name := range e.fast.Names {
				if value := p.found.Group(group); name != "" && value != "" {
					into = append(into, capture{name, value})
				}
			}
			return into
		}
	}
	p.heededDigits = true
	named, _ := p.grok.Parse(e.grok, text)
	for name, value := range named {
		into = append(into, capture{name, value})
	}
	return into
}

// match returns the first pattern that fits a message, which must be UTF-8. rest is the record from that message on.
func (p *Parser) match(logger, message, rest string) (*pattern, captures) {
	return p.matchIn(p.unprefixed, logger, message, rest)
}

func (p *Parser) matchIn(x *index, logger, message, rest string) (*pattern, captures) {
	p.candidates = x.lookUp(p.candidates[:0], message)
	for _, number := range p.candidates {
		candidate, text := p.patterns[number], message
		p.heededDigits = p.heededDigits || candidate.hasDigitInLogger
		if !candidate.accepts(logger) {
			continue
		}
		if candidate.Multiline {
			text = rest
		}
		if !candidate.mayMatch(text) {
			continue
		}
		if found := p.capture(p.room(), &candidate.expression, text); len(found) > 0 {
			return candidate, p.keep(found)
		}
	}
	return nil, nil
}

// room returns an empty list for captures. Lists are cut from blocks, which spares an allocation for each match.
func (p *Parser) room() captures {
	const block, most = 1024, 32
	if cap(p.spare) < most {
		p.block = make(captures, 0, block)
		p.spare = p.block
	}
	return p.spare
}

// keep takes a list that began as room out of its block.
func (p *Parser) keep(found captures) captures {
	p.spare = found[len(found):]
	return found[:len(found):len(found)]
}
