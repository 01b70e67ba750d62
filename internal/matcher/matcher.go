// Package matcher runs a regular expression over ASCII text by backtracking. It finds what package
// regexp finds, some ten times as fast on log lines, and gives up where backtracking would be slow.
package matcher

import "regexp/syntax"

// effort is how many times over a text may be read before giving up.
const effort = 16

// A Matcher is a compiled expression. It is safe for concurrent use.
type Matcher struct {
	// Names has the name of each group, by its number.
	Names []string
	// TellsDigitsApart is false if no change of one digit for another in a text moves a match or its groups.
	TellsDigitsApart bool

	start    step
	passed   set // what no match begins with
	anchored bool
}

// A Match holds one result at a time, so that matching allocates nothing.
type Match struct {
	text   string
	marks  []int // where each group starts and ends, or -1
	budget int
}

// Compile refuses an expression that repeats what may be empty, or looks for the ends of lines.
func Compile(expression string) (*Matcher, error) {
	re, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	var c compiler
	start := c.compile(re, mark(1, func(*Match, int) bool { return true }), anything)
	head := re
	for head.Op == syntax.OpConcat || head.Op == syntax.OpCapture {
		head = head.Sub[0]
	}
	opens := first(re, anything)
	passed := where(func(c rune) bool { return !opens[c] })
	return &Matcher{Names: re.CapNames(), TellsDigitsApart: tellsDigitsApart(re), start: start, passed: passed, anchored: head.Op == syntax.OpBeginText}, c.err
}

// Find looks for the leftmost match in a text, which must be ASCII. If it is not sure, it has given up.
func (r *Matcher) Find(text string, m *Match) (found, sure bool) {
	m.text, m.marks, m.budget = text, m.marks[:0], effort*(len(text)+16)
	for range 2 * len(r.Names) {
		m.marks = append(m.marks, -1)
	}
	if r.anchored {
		m.marks[0] = 0
		found = r.start(m, 0)
		return found, m.budget >= 0
	}
	for at := 0; at <= len(text) && !found && m.budget >= 0; at++ {
		at = r.passed.skip(text, at)
		m.marks[0], found = at, r.start(m, at)
	}
	return found, m.budget >= 0
}

// Group returns the text of a group, by its number; zero is the whole match.
func (m *Match) Group(number int) string {
	if start, end := m.marks[2*number], m.marks[2*number+1]; start >= 0 && end >= 0 {
		return m.text[start:end]
	}
	return ""
}

func (m *Match) spend(n int) bool {
	m.budget -= n
	return m.budget >= 0
}
