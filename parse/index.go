package parse

import (
	"slices"
	"strings"
)

// An index finds the patterns whose literals a message holds, in one reading of it. It looks up every
// fourth group of four bytes: a literal of seven or more has one of four such groups wherever it starts.
type index struct {
	patterns []*pattern
	short    []int // the patterns whose literals are searched for one by one
	// buckets are numbered from 1, by the hash of a group. Most groups have none.
	bucketOf [1 << hashBits]uint16
	buckets  [][]gram
}

const (
	gramBytes = 4
	hashBits  = 14
)

// A gram says that a pattern's literal has a group of bytes, so far from its start.
type gram struct {
	bytes           uint32
	pattern, offset int
}

func gramAt(text string, at int) uint32 {
	s := text[at : at+gramBytes]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

func hashOf(bytes uint32) uint32 { return bytes * 0x9e3779b1 >> (32 - hashBits) }

// newIndex takes from each literal the groups that the patterns' examples have least often.
func newIndex(patterns []*pattern) *index {
	x := &index{patterns: patterns, buckets: make([][]gram, 1)}
	var seen [1 << hashBits]int
	for _, p := range patterns {
		for at := 0; at+gramBytes <= len(p.Example); at++ {
			seen[hashOf(gramAt(p.Example, at))]++
		}
	}
	for number, p := range patterns {
		best, least := -1, 0
		for start := 0; start+2*gramBytes-1 <= len(p.literal); start++ {
			count := 0
			for at := start; at < start+gramBytes; at++ {
				count += seen[hashOf(gramAt(p.literal, at))]
			}
			if best < 0 || count < least {
				best, least = start, count
			}
		}
		if best < 0 {
			x.short = append(x.short, number)
			continue
		}
		for at := best; at < best+gramBytes; at++ {
			bytes := gramAt(p.literal, at)
			bucket := &x.bucketOf[hashOf(bytes)]
			if *bucket == 0 {
				*bucket, x.buckets = uint16(len(x.buckets)), append(x.buckets, nil)
			}
			x.buckets[*bucket] = append(x.buckets[*bucket], gram{bytes, number, at})
		}
	}
	return x
}

// lookUp adds the numbers of the patterns to an empty list, in order.
func (x *index) lookUp(found []int, message string, prefixed bool) []int {
	for at := 0; at+gramBytes <= len(message); at += gramBytes {
		bytes := gramAt(message, at)
		bucket := x.bucketOf[hashOf(bytes)]
		if bucket == 0 {
			continue
		}
		for _, g := range x.buckets[bucket] {
			if g.bytes == bytes && g.offset <= at && x.holds(g.pattern, prefixed) && strings.HasPrefix(message[at-g.offset:], x.patterns[g.pattern].literal) {
				found = append(found, g.pattern)
			}
		}
	}
	for _, number := range x.short {
		if x.holds(number, prefixed) && strings.Contains(message, x.patterns[number].literal) {
			found = append(found, number)
		}
	}
	if len(found) < 2 {
		return found
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (x *index) holds(pattern int, prefixed bool) bool {
	return !prefixed || !x.patterns[pattern].Unprefixed
}
