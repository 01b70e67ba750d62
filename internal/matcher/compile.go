package matcher

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
)

// A step matches the rest of an expression at a place in the text.
type step func(m *Match, at int) bool

// A compiler builds steps from the end of an expression backwards, each with the one that follows it.
type compiler struct{ err error }

// compile returns the step for an expression, and then next, before which only what is in follow may stand.
func (c *compiler) compile(re *syntax.Regexp, next step, follow set) step {
	if re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0 {
		literal := string(re.Rune)
		return func(m *Match, at int) bool {
			return strings.HasPrefix(m.text[at:], literal) && next(m, at+len(literal))
		}
	}
	if sets, fixed := positions(re); fixed {
		return template(sets, next)
	}
	switch re.Op {
	case syntax.OpEmptyMatch:
		return next
	case syntax.OpConcat:
		return c.sequence(re.Sub, next, follow)
	case syntax.OpAlternate:
		return c.alternatives(re.Sub, next, follow)
	case syntax.OpCapture:
		return mark(2*re.Cap, c.compile(re.Sub[0], mark(2*re.Cap+1, next), follow))
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return c.repeat(re, next, follow)
	case syntax.OpBeginText:
		return func(m *Match, at int) bool { return at == 0 && next(m, at) }
	case syntax.OpEndText:
		return func(m *Match, at int) bool { return at == len(m.text) && next(m, at) }
	case syntax.OpWordBoundary:
		return func(m *Match, at int) bool { return isWord(m.text, at-1) != isWord(m.text, at) && next(m, at) }
	}
	c.err = fmt.Errorf("%s is not supported", re)
	return next
}

func isWord(text string, at int) bool {
	return at >= 0 && at < len(text) && syntax.IsWordChar(rune(text[at]))
}

func template(sets []set, next step) step {
	return func(m *Match, at int) bool {
		if len(m.text)-at < len(sets) {
			return false
		}
		for i, c := range []byte(m.text[at : at+len(sets)]) {
			if !sets[i][c] {
				return false
			}
		}
		return next(m, at+len(sets))
	}
}

func mark(slot int, next step) step {
	return func(m *Match, at int) bool {
		before := m.marks[slot]
		if m.marks[slot] = at; next(m, at) {
			return true
		}
		m.marks[slot] = before
		return false
	}
}

// sequence makes one step of each run of short parts of a fixed length, such as those of a timestamp.
func (c *compiler) sequence(parts []*syntax.Regexp, next step, follow set) step {
	const short = 4
	var run []set
	flush := func() {
		if len(run) > 0 {
			next, run = template(run, next), nil
		}
	}
	for _, part := range slices.Backward(parts) {
		if sets, fixed := positions(part); fixed && len(sets) <= short {
			run = append(sets, run...)
		} else {
			flush()
			next = c.compile(part, next, follow)
		}
		follow = first(part, follow)
	}
	flush()
	return next
}

func (c *compiler) alternatives(parts []*syntax.Regexp, next step, follow set) step {
	steps, firsts := make([]step, len(parts)), make([]set, len(parts))
	for i, part := range parts {
		steps[i], firsts[i] = c.compile(part, next, follow), first(part, follow)
	}
	return func(m *Match, at int) bool {
		for i, try := range steps {
			if firsts[i].admits(m.text, at) && m.spend(1) && try(m, at) {
				return true
			}
		}
		return false
	}
}

func (c *compiler) repeat(re *syntax.Regexp, next step, follow set) step {
	body, lazy := re.Sub[0], re.Flags&syntax.NonGreedy != 0
	least, most := bounds(re)
	if sets, fixed := positions(body); fixed && len(sets) == 1 && most == -1 {
		return span(sets[0], least, lazy, next, follow)
	}
	if mayBeEmpty(body) && most != 1 {
		c.err = fmt.Errorf("%s repeats what may be empty", re)
		return next
	}
	opens := first(body, follow)
	either := func(again *step, leave step) step {
		return func(m *Match, at int) bool {
			if lazy && leave(m, at) {
				return true
			}
			return opens.admits(m.text, at) && m.spend(1) && (*again)(m, at) || !lazy && leave(m, at)
		}
	}
	rest, between := next, follow.union(opens)
	if most == -1 {
		again := new(step)
		rest = either(again, next)
		*again = c.compile(body, rest, between)
	}
	for range most - least {
		rest = either(new(c.compile(body, rest, between)), next)
	}
	for range least {
		rest = c.compile(body, rest, between)
	}
	return rest
}

// span repeats one character, which is what nearly all repeats do.
func span(class set, least int, lazy bool, next step, follow set) step {
	if lazy {
		passed := class // what is taken without trying what follows
		for c := range passed {
			passed[c] = class[c] && !follow[c]
		}
		return func(m *Match, at int) bool {
			for end := at; ; end++ {
				from := end
				if end = passed.skip(m.text, end); !m.spend(end - from + 1) {
					return false
				}
				if end >= at+least && follow.admits(m.text, end) && next(m, end) {
					return true
				}
				if !class.admits(m.text, end) {
					return false
				}
			}
		}
	}
	givesBack := class.meets(&follow)
	return func(m *Match, at int) bool {
		text, end := m.text, class.skip(m.text, at)
		if !m.spend(end - at + 1) {
			return false
		}
		if !givesBack {
			return end >= at+least && next(m, end)
		}
		for ; end >= at+least && m.budget >= 0; end-- {
			if follow.admits(text, end) && next(m, end) {
				return true
			}
		}
		return false
	}
}
