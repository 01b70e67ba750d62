package parse

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"yarnscope/internal/model"
)

var timedLog = flag.String("log", "", "the log on which to time parsing; make bench gives one")

func timedText(b *testing.B) []byte {
	text, err := os.ReadFile(*timedLog)
	if err != nil {
		b.Skip("it needs -log")
	}
	b.SetBytes(int64(len(text)))
	return text
}

func BenchmarkParse(b *testing.B) {
	p, text := newParser(b), timedText(b)
	for b.Loop() {
		for rest := text; len(rest) > 0; {
			end := min(len(rest), 512<<10)
			end += bytes.IndexByte(rest[end:], '\n') + 1
			if _, err := p.Parse(&model.Chunk{Data: rest[:end], Line: 1}); err != nil {
				b.Fatal(err)
			}
			rest = rest[end:]
		}
	}
}

// BenchmarkGrokInTurn is the peer: vjeantet/grok tries the layouts and then the patterns until one fits. It makes no events.
func BenchmarkGrokInTurn(b *testing.B) {
	p, text := newParser(b), string(timedText(b))
	for b.Loop() {
		for line := range strings.Lines(text) {
			for _, l := range p.layouts {
				if found, _ := p.grok.Parse(l.grok, line); len(found) > 0 {
					line = line[len(found["matched"]):]
					break
				}
			}
			for _, pattern := range p.patterns {
				if found, _ := p.grok.Parse(pattern.grok, line); len(found) > 0 {
					break
				}
			}
		}
	}
}
