package matcher

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func randomExpression(r *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	var text strings.Builder
	for range 1 + r.IntN(4) {
		atom := pick("a", "b", "ab", " ", "[ab]", "[^a]", ".", `\w`, "[Aa]", "abbab", `\b`, "^", "$")
		if depth > 0 && r.IntN(3) == 0 {
			atom = pick("(", "(?:") + randomExpression(r, depth-1) + pick("", "|"+randomExpression(r, depth-1)) + ")"
		}
		text.WriteString(atom + pick("", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{2,}"))
	}
	return text.String()
}

func TestItFindsWhatRegexpFinds(t *testing.T) {
	r, compared := rand.New(rand.NewPCG(1, 2)), 0
	var m Match
	for range 1500 {
		expression := randomExpression(r, 2)
		ours, err := Compile(expression)
		if err != nil {
			continue
		}
		theirs := regexp.MustCompile(expression)
		for range 20 {
			text := make([]byte, r.IntN(12))
			for i := range text {
				text[i] = "aaabbb A\n"[r.IntN(9)]
			}
			want := theirs.FindStringSubmatch(string(text))
			found, sure := ours.Find(string(text), &m)
			if !sure {
				continue
			}
			if compared++; found != (want != nil) {
				t.Fatalf("%q in %q: found is %v", expression, text, found)
			}
			for i := range want {
				if m.Group(i) != want[i] {
					t.Fatalf("%q in %q: group %d is %q, not %q", expression, text, i, m.Group(i), want[i])
				}
			}
		}
	}
	if compared < 10000 {
		t.Errorf("only %d texts were compared", compared)
	}
}

func TestItGivesUpOnEndlessBacktracking(t *testing.T) {
	r, err := Compile("(?:a|aa)+b")
	if err != nil {
		t.Fatal(err)
	}
	if _, sure := r.Find(strings.Repeat("a", 200), new(Match)); sure {
		t.Error("it went through every way of dividing the text")
	}
}

func TestWhichExpressionsTellDigitsApart(t *testing.T) {
	for expression, want := range map[string]bool{
		`a\d{2}[\w.]+\b[^\s,]*.`: false, `(?:x|\D)?[0-9]`: false,
		`port 8032`: true, `[1-9]\d*`: true, `(a|(?:b[^0])+)`: true, `[!-5]`: true, `(?i)a1`: true,
	} {
		if m, err := Compile(expression); err != nil || m.TellsDigitsApart != want {
			t.Errorf("%s: want %v: %v", expression, want, err)
		}
	}
}
