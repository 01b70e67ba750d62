package matcher

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// A set says which ASCII characters may stand at a place. It is indexed by a byte, and has endOfText too.
type set [256]bool

const endOfText = 0xff

var anything = func() (s set) {
	for i := range s {
		s[i] = true
	}
	return s
}()

func (s set) union(other set) set {
	for i := range s {
		s[i] = s[i] || other[i]
	}
	return s
}

func (s *set) meets(other *set) bool {
	for i := range s {
		if s[i] && other[i] {
			return true
		}
	}
	return false
}

// admits reports whether what stands at a place of the text is in the set.
func (s *set) admits(text string, at int) bool {
	if at < len(text) {
		return s[text[at]]
	}
	return s[endOfText]
}

// skip returns the first place, from at on, whose character is not in the set.
func (s *set) skip(text string, at int) int {
	for ; at+4 <= len(text); at += 4 {
		if four := text[at : at+4]; !s[four[0]] || !s[four[1]] || !s[four[2]] || !s[four[3]] {
			break
		}
	}
	for at < len(text) && s[text[at]] {
		at++
	}
	return at
}

// positions returns a set for each character of an expression that always matches so many and captures nothing.
func positions(re *syntax.Regexp) (sets []set, fixed bool) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			sets = append(sets, where(func(c rune) bool {
				return c == r || re.Flags&syntax.FoldCase != 0 && (unicode.SimpleFold(c) == r || unicode.SimpleFold(r) == c)
			}))
		}
		return sets, true
	case syntax.OpCharClass:
		return []set{where(func(c rune) bool {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= c && c <= re.Rune[i+1] {
					return true
				}
			}
			return false
		})}, true
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []set{where(func(c rune) bool { return c != '\n' || re.Op == syntax.OpAnyChar })}, true
	case syntax.OpRepeat:
		one, fixed := positions(re.Sub[0])
		for range re.Min {
			sets = append(sets, one...)
		}
		return sets, fixed && re.Min == re.Max
	}
	return nil, false
}

func where(test func(rune) bool) (s set) {
	for c := range rune(unicode.MaxASCII + 1) {
		s[c] = test(c)
	}
	return s
}

// first returns what may stand where an expression begins, given what may follow it. It may err towards more.
func first(re *syntax.Regexp, follow set) set {
	if sets, fixed := positions(re); fixed && len(sets) > 0 {
		return sets[0]
	}
	switch re.Op {
	case syntax.OpConcat:
		for i := len(re.Sub) - 1; i >= 0; i-- {
			follow = first(re.Sub[i], follow)
		}
		return follow
	case syntax.OpAlternate:
		var all set
		for _, sub := range re.Sub {
			all = all.union(first(sub, follow))
		}
		return all
	case syntax.OpCapture:
		return first(re.Sub[0], follow)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		if least, _ := bounds(re); least > 0 {
			return first(re.Sub[0], follow)
		}
		return follow.union(first(re.Sub[0], follow))
	case syntax.OpEndText:
		return set{endOfText: true}
	}
	return follow
}

// mayBeEmpty reports whether an expression can match without taking a character.
func mayBeEmpty(re *syntax.Regexp) bool {
	return first(re, set{endOfText: true})[endOfText]
}

func tellsDigitsApart(re *syntax.Regexp) bool {
	sets, _ := positions(re)
	for _, s := range sets {
		if digits := s['0' : '9'+1]; slices.Contains(digits, !digits[0]) {
			return true
		}
	}
	return slices.ContainsFunc(re.Sub, tellsDigitsApart)
}

// bounds returns how often a repeat may match; -1 is without end.
func bounds(re *syntax.Regexp) (least, most int) {
	switch re.Op {
	case syntax.OpStar:
		return 0, -1
	case syntax.OpPlus:
		return 1, -1
	case syntax.OpQuest:
		return 0, 1
	}
	return re.Min, re.Max
}
