package parse

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"yarnscope/internal/matcher"

	"github.com/vjeantet/grok"
	"go.yaml.in/yaml/v3"
)

//go:embed patterns
var patternFiles embed.FS

// A layout recognises the prefix that starts a record.
type layout struct {
	Name    string `yaml:"name"`
	Match   string `yaml:"match"`
	Example string `yaml:"example"`

	expression `yaml:"-"`
}

// A pattern turns one kind of message into an event. docs/events.md describes the fields.
type pattern struct {
	Type      string            `yaml:"type"`
	Match     string            `yaml:"match"`
	Set       map[string]string `yaml:"set"`
	Logger    []string          `yaml:"logger"`
	Multiline bool              `yaml:"multiline"`
	Example   string            `yaml:"example"`
	// Unprefixed keeps a pattern off lines that begin with a time and a logger.
	Unprefixed bool `yaml:"unprefixed"`
	// Unless is a regular expression. The pattern makes no event where that is in the text just before the line.
	Unless string `yaml:"unless"`
	// Hot gives a built-in pattern the faster matcher.
	Hot bool `yaml:"hot"`

	origin, framework string
	expression        `yaml:"-"`
	unless            *regexp.Regexp
	literals          []string // longest first; every match contains them, so lines without them need no regular expression
	hasDigitInLogger  bool
}

type patternFile struct {
	Origin    string     `yaml:"origin"`
	Framework string     `yaml:"framework"`
	Patterns  []*pattern `yaml:"patterns"`
}

// A library is layouts and patterns, in the order in which they are tried. It never changes once loaded.
type library struct {
	definitions  map[string]string
	layouts      []*layout
	userLayouts  int // how many of them, the first, are a user's
	patterns     []*pattern
	anyEnvelope  *matcher.Matcher
	queueSetting expression
	hasOwn       bool // it holds a user's too, which may use grok's stock definitions

	prefixed, unprefixed *index // of the patterns for a line with a prefix, and for any other
}

// setPatterns also indexes them.
func (lib *library) setPatterns(patterns []*pattern) {
	lib.patterns, lib.prefixed, lib.unprefixed = patterns, newIndex(patterns, true), newIndex(patterns, false)
}

func (l *layout) prepare() { l.grok = "^(?P<matched>" + l.Match + ")" }

func (p *pattern) prepare(origin, framework string) (err error) {
	p.origin, p.framework, p.hasDigitInLogger = origin, framework, strings.ContainsFunc(strings.Join(p.Logger, ""), unicode.IsDigit)
	p.grok = "(?P<matched>" + p.Match + ")" // grok reports a match only through its captures
	if p.literals, err = requiredLiterals(p.Match); err == nil && p.Unless != "" {
		p.unless, err = regexp.Compile(p.Unless)
	}
	return err
}

func loadLibrary() (*library, error) {
	anyEnvelope, err := compileEnvelopes()
	if err != nil {
		return nil, err
	}
	lib := &library{anyEnvelope: anyEnvelope, queueSetting: expression{grok: queueSetting}}
	if err := lib.queueSetting.compileFast(nil); err != nil {
		return nil, err
	}
	if err := readYAML("patterns/definitions.yaml", &lib.definitions); err != nil {
		return nil, err
	}
	if err := readYAML("patterns/layouts.yaml", &lib.layouts); err != nil {
		return nil, err
	}
	for _, l := range lib.layouts {
		l.prepare()
		if err := l.compileFast(lib.definitions); err != nil {
			return nil, fmt.Errorf("layout %s: %w", l.Name, err)
		}
	}
	names, _ := fs.Glob(patternFiles, "patterns/messages/*.yaml") // the pattern is well formed
	var patterns []*pattern
	for _, name := range names {
		var file patternFile
		if err := readYAML(name, &file); err != nil {
			return nil, err
		}
		for _, p := range file.Patterns {
			err := p.prepare(file.Origin, file.Framework)
			if err == nil && p.Hot {
				err = p.compileFast(lib.definitions)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: pattern %q: %w", name, p.Match, err)
			}
			patterns = append(patterns, p)
		}
	}
	lib.setPatterns(patterns)
	return lib, nil
}

func readYAML(name string, into any) error {
	text, err := patternFiles.ReadFile(name)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// newGrok returns a matcher for one goroutine: a Grok compiles on first use, without locking.
func (lib *library) newGrok() (*grok.Grok, error) {
	return grok.NewWithConfig(&grok.Config{
		NamedCapturesOnly: true, RemoveEmptyValues: true, SkipDefaultPatterns: !lib.hasOwn, Patterns: lib.definitions,
	})
}

var grokReference = regexp.MustCompile(`%\{[\w.:-]+\}`)

// requiredLiterals returns the runs of plain text outside any group, alternative or repeat. The last is empty.
// They have no digits, so that every line of a shape has the same ones.
func requiredLiterals(match string) ([]string, error) {
	includeTree, err := syntax.Parse(grokReference.ReplaceAllString(match, "(.)"), syntax.Perl)
	if err != nil {
		return nil, err
	}
	parts := []*syntax.Regexp{includeTree}
	if includeTree.Op == syntax.OpConcat {
		parts = includeTree.Sub
	}
	literals := []string{""}
	for _, part := range parts {
		if part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 {
			literals = append(literals, strings.FieldsFunc(string(part.Rune), unicode.IsDigit)...)
		}
	}
	slices.SortStableFunc(literals, func(a, b string) int { return len(b) - len(a) })
	return literals, nil
}

// mayMatch looks for literals that the index may not have. One more is enough to spare the matcher most of its failures.
func (p *pattern) mayMatch(text string) bool {
	if p.fast != nil {
		return len(p.literals) < 3 || strings.Contains(text, p.literals[1])
	}
	return !slices.ContainsFunc(p.literals, func(literal string) bool { return !strings.Contains(text, literal) })
}

// accepts reports whether the pattern may apply to a record of this logger. A line without one passes.
func (p *pattern) accepts(logger string) bool {
	return len(p.Logger) == 0 || logger == "" ||
		slices.ContainsFunc(p.Logger, func(part string) bool { return strings.Contains(logger, part) })
}
