package parse

import "strings"

// oddities are what a line has if it was coloured, escaped or flattened. So is any byte beyond ASCII.
var oddities = [...]string{"\x1b", `\`, "&", "#033[", "^[[", "; \t"}

// A scout tells which lines of a chunk are plain. It reads ahead to each next oddity, which is far
// quicker than searching every line for each.
type scout struct {
	text     string
	next     [len(oddities)]int
	nonASCII int
	nearest  int // the least of those
}

// isPlain must be asked of the lines in order.
func (s *scout) isPlain(start, end int) bool {
	if s.nearest <= start {
		if s.nonASCII <= start {
			s.nonASCII = start + asciiPrefix(s.text[start:])
		}
		s.nearest = s.nonASCII
		for i, oddity := range oddities {
			if s.next[i] <= start {
				s.next[i] = len(s.text)
				if ahead := strings.Index(s.text[start:], oddity); ahead >= 0 {
					s.next[i] = start + ahead
				}
			}
			s.nearest = min(s.nearest, s.next[i])
		}
	}
	return s.nearest >= end
}
