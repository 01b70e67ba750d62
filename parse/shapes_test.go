package parse

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"yarnscope/internal/model"
)

// withOtherDigits changes about one digit in four.
func withOtherDigits(r *rand.Rand, text string) string {
	return strings.Map(func(c rune) rune {
		if c >= '0' && c <= '9' && r.IntN(4) == 0 {
			return '0' + r.Int32N(10)
		}
		return c
	}, text)
}

func TestALineGivesTheSameWhateverLinesOfItsShapeCameBefore(t *testing.T) {
	const own = "origin: rm\npatterns:\n" +
		"- {type: custom_port, match: 'listens on port 8032 of %{WORD:name}', example: 'listens on port 8032 of a'}\n" +
		"- {type: custom_pool, match: 'pool is exhausted', logger: [Pool7], example: 'pool is exhausted'}\n"
	practised, fresh, r := parserWith(t, own), parserWith(t, own), rand.New(rand.NewPCG(5, 6))
	parse := func(p *Parser, line string) model.Batch {
		batch, err := p.Parse(&model.Chunk{Line: 1, Data: []byte(line + "\n")})
		if err != nil {
			t.Fatal(err)
		}
		return batch
	}
	var lines []string
	for _, l := range practised.layouts {
		lines = append(lines, l.Example)
	}
	for _, p := range practised.patterns {
		first, _, _ := strings.Cut(p.Example, "\n")
		logger := strings.Join(p.Logger, "") + "X"
		lines = append(lines, "2024-03-05 09:00:00,007 INFO "+logger+": "+first, "24/03/05 09:00:00 INFO "+logger+": #033[1m"+first)
	}
	for _, line := range lines {
		for _, variant := range []string{withOtherDigits(r, line), line, withOtherDigits(r, line), strings.ReplaceAll(line, "1", "0"), withOtherDigits(r, line)} {
			clear(fresh.shapes.known)
			if diff := cmp.Diff(parse(fresh, variant), parse(practised, variant)); diff != "" {
				t.Errorf("%q:\n%s", variant, diff)
			}
		}
	}
	remembered := 0
	for _, s := range practised.shapes.known {
		if s.pattern != nil {
			remembered++
		}
	}
	if remembered < 30 {
		t.Errorf("only %d shapes have a pattern, so little was tested", remembered)
	}
}

func TestAShapeHasZerosForDigitsAndNothingElseChanged(t *testing.T) {
	var ascii strings.Builder
	for c := range 128 {
		ascii.WriteByte(byte(c))
	}
	for skip := range 9 {
		text := ascii.String()[skip : 64+skip]
		got, want := make([]byte, len(text)), strings.Replace(text, "0123456789", "0000000000", 1)
		if zeroDigits(got, text); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	beyond := []byte("12345678")
	if zeroDigits(beyond, "\xb0\xb9é\xff789"); isPlain(beyond) {
		t.Errorf("%q has passed for ASCII", beyond)
	}
}

func TestShapesAreForgottenBeforeTheyFillMemory(t *testing.T) {
	p := newParser(t)
	var log strings.Builder
	for n := range mostShapes + 10 {
		log.WriteString("2024-03-05 09:00:00,007 INFO a: " + strings.Repeat("a", n/100) + "-" + strings.Repeat("b", n%100) + " AM registration appattempt_1_0001_000001\n")
	}
	batch, err := p.Parse(&model.Chunk{Line: 1, Data: []byte(log.String())})
	if err != nil || len(batch.Events) != mostShapes+10 || len(p.shapes.known) != 10 {
		t.Errorf("%d events and %d shapes: %v", len(batch.Events), len(p.shapes.known), err)
	}
}
