package parse

import (
	"bytes"
	"slices"
	"unsafe"
)

// escapeMarkers are what a line's shape has if it was coloured, escaped or flattened. So is any byte beyond ASCII.
var escapeMarkers = [][]byte{{0x1b}, {'\\'}, {'&'}, []byte("#000["), []byte("^[["), []byte("; \t")}

func isPlain(shape []byte) bool {
	return asciiPrefix(unsafe.String(unsafe.SliceData(shape), len(shape))) == len(shape) &&
		!slices.ContainsFunc(escapeMarkers, func(marker []byte) bool { return bytes.Contains(shape, marker) })
}

// asciiPrefix returns how many of a text's first bytes are ASCII.
func asciiPrefix(text string) int {
	const highBits = 0x8080808080808080
	rest := text
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&highBits == 0 {
		rest = rest[32:]
	}
	for rest != "" && rest[0] < 0x80 {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// word reads eight bytes, which the compiler does in one load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
