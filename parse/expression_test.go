package parse

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"yarnscope/internal/model"
)

// agreesWithGrok holds the faster matcher to grok's captures, and the index to a search for each literal.
func agreesWithGrok(t *testing.T, p *Parser, text string) {
	t.Helper()
	var all []*expression
	for _, l := range p.layouts {
		all = append(all, &l.expression)
	}
	listed := p.unprefixed.lookUp(nil, text)
	for number, pattern := range p.patterns {
		lacks := slices.ContainsFunc(pattern.literals, func(literal string) bool { return !strings.Contains(text, literal) })
		if all = append(all, &pattern.expression); !lacks && !slices.Contains(listed, number) {
			t.Errorf("the index misses %q in %q", pattern.literals[0], text)
		}
	}
	if h, found := scanDaemonHeader(text); found {
		want, _ := p.grok.Parse(p.layouts[0].grok, text[:min(len(text), maxHeaderBytes)])
		if h != (header{timestamp: want["time"], logger: want["logger"], message: text[len(want["matched"]):]}) {
			t.Errorf("the header of %q: got %q, and grok %q", text, h, want)
		}
	}
	for _, e := range all {
		if e.fast == nil {
			continue
		}
		got, found := map[string]string{}, p.capture(nil, e, text)
		for _, c := range found {
			got[c.name] = found.get(c.name)
		}
		if want, err := p.grok.Parse(e.grok, text); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s in %q: got %q, and grok %q", e.grok, text, got, want)
		}
	}
}

func examples(p *Parser) (all []string) {
	for _, l := range p.layouts {
		all = append(all, l.Example)
	}
	for _, pattern := range p.patterns {
		all = append(all, pattern.Example)
	}
	return all
}

func TestTheFastPathAgreesWithGrok(t *testing.T) {
	p, r := newParser(t), rand.New(rand.NewPCG(3, 4))
	all := examples(p)
	for _, text := range all {
		agreesWithGrok(t, p, text)
		other := all[r.IntN(len(all))]
		cut := r.IntN(len(text))
		agreesWithGrok(t, p, text[:cut]+text[cut+1:])
		agreesWithGrok(t, p, other[:r.IntN(len(other))]+text)
		agreesWithGrok(t, p, text[:cut]+other[r.IntN(len(other)):])
	}
}

func TestTheHeaderScannerAgreesWithGrokAfterAnyOneChange(t *testing.T) {
	p := newParser(t)
	text := p.layouts[0].Example
	if _, found := scanDaemonHeader(text); !found {
		t.Fatalf("it declines %q", text)
	}
	for at := range text {
		for _, other := range []string{"", "(", ")", " ", ":", "7", "Z", "é"} {
			agreesWithGrok(t, p, text[:at]+other+text[at+1:])
		}
	}
}

func FuzzFastPath(f *testing.F) {
	p := newParser(f)
	for _, text := range examples(p) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agreesWithGrok(t, p, text) })
}

func TestALineThatGivesNoEventAllocatesNothing(t *testing.T) {
	p := newParser(t)
	allocations := func(lines int) float64 {
		chunk := &model.Chunk{Data: []byte(strings.Repeat("2024-03-05 09:00:00,007 INFO a.b.RMContainerImpl (main): container_1_0001_01_000002 Container Transitioned from ACQUIRED to RUNNING\n", lines))}
		return testing.AllocsPerRun(5, func() { _, _ = p.Parse(chunk) })
	}
	if few, many := allocations(10), allocations(1000); many > few {
		t.Errorf("%v allocations for 10 lines, and %v for 1000", few, many)
	}
}
