package parse

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"yarnscope/internal/charset"
	"yarnscope/internal/model"
)

// tryExample returns what an expression captures from its example, or the key at fault and why.
func tryExample(parser *Parser, match, text, example string) (found captures, key string, err error) {
	if match == "" {
		return nil, "match", errors.New("match is missing")
	}
	if _, err := parser.grok.Match(match, ""); err != nil {
		return nil, "match", shorten(err)
	}
	if example == "" {
		return nil, "example", errors.New("example is missing: give a line that it must match")
	}
	found = parser.capture(nil, &expression{grok: text}, example)
	if len(found) == 0 {
		return nil, "example", errors.New("the example does not match")
	}
	return found, "", nil
}

// shorten cuts an error short that quotes an expression with all its definitions filled in.
func shorten(err error) error {
	const room = 160
	if text := err.Error(); len(text) > room {
		return errors.New(charset.Truncate(text, room) + "…")
	}
	return err
}

func checkLayout(parser *Parser, l *layout) (key string, err error) {
	if l == nil {
		return "", errors.New("the layout is empty")
	}
	l.prepare()
	found, key, err := tryExample(parser, l.Match, l.grok, l.Example)
	if err != nil {
		return key, err
	}
	if len(found.get("matched")) == len(l.Example) {
		return "match", errors.New("it takes all of the example; a layout must end where the message starts")
	}
	if stamp := found.get("time"); stamp != "" {
		if _, err := parseTime(stamp, time.UTC); err != nil {
			return "example", fmt.Errorf("%w; it must be in a form that %%{TIMESTAMP} matches, such as 2024-03-05 09:00:00,007", err)
		}
	}
	return "", nil
}

func (r *patternLoader) checkType(p *pattern) (key string, err error) {
	switch {
	case !strings.HasPrefix(p.Type, customPrefix) && !slices.ContainsFunc(r.stock.patterns, func(known *pattern) bool { return known.Type == p.Type }):
		return "type", fmt.Errorf("type %q is not an event type such as ask, ask_pending, ask_cancel or grant; one of your own begins with %s", p.Type, customPrefix)
	case p.Type == model.TypeDiagnostic && !slices.ContainsFunc(r.stock.patterns, func(known *pattern) bool {
		return known.Type == p.Type && known.Set["state"] == p.Set["state"]
	}):
		return "set", fmt.Errorf("a diagnostic must set state to a known reason, such as queue_max, and not %q", p.Set["state"])
	}
	return "", nil
}

// needCount are the types that mean nothing without a count.
var needCount = []string{
	model.TypeRequest, model.TypeRequestCancel, model.TypeRequestPending, model.TypeRequestTarget, model.TypeAllocatedTotal,
}

func (r *patternLoader) addPattern(parser *Parser, file *userFile, p *pattern) (key string, err error) {
	unprepared := p.prepare(file.Origin, file.Framework)
	message, rest := parser.splitExample(p.Example)
	text := message
	if p.Multiline {
		text = rest
	}
	found, key, err := tryExample(parser, p.Match, p.grok, text)
	if err != nil {
		return key, err
	}
	if unprepared != nil {
		return "match", unprepared
	}
	if slices.Contains(needCount, p.Type) && found.get("count")+p.Set["count"] == "" {
		return "match", fmt.Errorf("%s needs a count: capture %%{INT:count}, or add set: {count: 1}", p.Type)
	}
	if err := parser.fill(new(model.Event), p, found, message); err != nil {
		return "example", err
	}
	r.setPatterns(slices.Insert(r.patterns, len(r.patterns)-len(r.stock.patterns), p))
	var logger string
	if len(p.Logger) > 0 {
		logger = p.Logger[0]
	}
	switch first, _ := parser.match(logger, message, rest); {
	case first == p:
		return "", nil
	case slices.Contains(r.stock.patterns, first) || first == nil:
		return "example", errors.New("the example does not match: the longest plain text of a pattern must be on a message's first line")
	default:
		return "example", fmt.Errorf("an earlier pattern takes the example: %s", first.Match)
	}
}

// splitExample returns an example's first line and the whole of it, both without any prefix.
func (p *Parser) splitExample(example string) (message, rest string) {
	first, _, _ := strings.Cut(example, "\n")
	h, _ := p.header(first)
	return h.message, h.message + example[len(first):]
}
