package parse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnscope/internal/model"
)

// customPrefix begins an event type that is only for the user's own queries.
const customPrefix = "custom_"

// Patterns are the built-in layouts and patterns, behind those of a user. Nil stands for the built-in ones alone.
type Patterns struct{ library *library }

// A userFile is one YAML document of a user's. docs/inputs.md describes it.
type userFile struct {
	Definitions map[string]string `yaml:"definitions"`
	Layouts     []*layout         `yaml:"layouts"`
	Origin      string            `yaml:"origin"`
	Framework   string            `yaml:"framework"`
	Patterns    []*pattern        `yaml:"patterns"`
}

// A patternLoader adds a user's file to a library, and gathers its mistakes.
type patternLoader struct {
	*library
	stock    *library
	path     string
	node     *yaml.Node // of the document
	mistakes []error
}

// With returns the patterns with those of one more file, which are tried after the user's earlier
// ones and before the built-in ones. The error lists every mistake in it, by line.
func (p *Patterns) With(path string, text []byte) (*Patterns, error) {
	stock, err := builtIn()
	if err != nil {
		return nil, err
	}
	base := stock
	if p != nil {
		base = p.library
	}
	r := patternLoader{stock: stock, path: path, library: &library{
		definitions: maps.Clone(base.definitions), layouts: slices.Clone(base.layouts), patterns: slices.Clone(base.patterns),
		hasOwn: true, userLayouts: base.userLayouts, anyEnvelope: base.anyEnvelope, queueSetting: base.queueSetting,
		prefixed: base.prefixed, unprefixed: base.unprefixed,
	}}
	// One decoder refuses unknown keys, and the other knows the lines.
	strict, nodes := yaml.NewDecoder(bytes.NewReader(text)), yaml.NewDecoder(bytes.NewReader(text))
	strict.KnownFields(true)
	for {
		r.node = new(yaml.Node)
		if err := nodes.Decode(r.node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			r.yamlMistake(err.Error())
			break
		}
		var file userFile
		if failure, ok := errors.AsType[*yaml.TypeError](strict.Decode(&file)); ok {
			for _, message := range failure.Errors {
				r.yamlMistake(message)
			}
		}
		r.add(&file)
	}
	if len(r.mistakes) == 0 && len(r.definitions)+len(r.layouts)+len(r.patterns) == len(base.definitions)+len(base.layouts)+len(base.patterns) {
		return nil, fmt.Errorf("%s:1: it has no patterns, layouts or definitions", path)
	}
	return &Patterns{r.library}, errors.Join(r.mistakes...)
}

var (
	yamlMessage = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	unknownKey  = regexp.MustCompile(`field (.*) not found in type .*`)
	wrongShape  = regexp.MustCompile(`cannot unmarshal !!(\w+).* into .*`)
)

func (r *patternLoader) yamlMistake(message string) {
	start, line := yamlMessage.FindStringSubmatch(message), "1"
	if start[1] != "" {
		line = start[1]
	}
	message = unknownKey.ReplaceAllString(message[len(start[0]):], `"$1" is not a key that belongs here`)
	message = wrongShape.ReplaceAllString(message, "a YAML $1 does not belong here")
	r.mistakes = append(r.mistakes, fmt.Errorf("%s:%s: %s", r.path, line, message))
}

// mistake places an error as far along a path of keys and indexes as the document goes.
func (r *patternLoader) mistake(err error, steps ...any) {
	node := r.node.Content[0]
	for _, step := range steps {
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode && step == i {
				node = child
				break
			}
			if node.Kind == yaml.MappingNode && i%2 == 0 && step == child.Value {
				node = node.Content[i+1]
				break
			}
		}
	}
	r.mistakes = append(r.mistakes, fmt.Errorf("%s:%d: %w", r.path, node.Line, err))
}

func (r *patternLoader) add(file *userFile) {
	r.define(file.Definitions)
	parser, err := newParserOf(r.library)
	if err != nil {
		r.mistake(err, "definitions")
		return
	}
	for i, l := range file.Layouts {
		if key, err := checkLayout(parser, l); err != nil {
			r.mistake(err, "layouts", i, key)
		} else {
			r.layouts, r.userLayouts = slices.Insert(r.layouts, r.userLayouts, l), r.userLayouts+1
		}
	}
	if len(file.Patterns) > 0 && !slices.Contains([]string{model.OriginAM, model.OriginClient, model.OriginRM}, file.Origin) {
		r.mistake(fmt.Errorf("origin is %q; it must be am, client or rm", file.Origin), "origin")
	}
	for i, p := range file.Patterns {
		if p == nil {
			r.mistake(errors.New("the pattern is empty"), "patterns", i)
			continue
		}
		if key, err := r.checkType(p); err != nil {
			r.mistake(err, "patterns", i, key)
		}
		if key, err := r.addPattern(parser, file, p); err != nil {
			r.mistake(err, "patterns", i, key)
		}
	}
}

// define adds definitions in an order in which each finds those that it uses.
func (r *patternLoader) define(definitions map[string]string) {
	waiting := slices.Sorted(maps.Keys(definitions))
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(name string) bool {
			return !slices.ContainsFunc(waiting, func(other string) bool {
				return strings.Contains(definitions[name], "%{"+other+"}") || strings.Contains(definitions[name], "%{"+other+":")
			})
		})
		if i < 0 {
			r.mistake(fmt.Errorf("the definitions of %s never end: one leads back to itself", strings.Join(waiting, ", ")), "definitions", waiting[0])
			return
		}
		name := waiting[i]
		waiting = slices.Delete(waiting, i, i+1)
		matcher, err := r.newGrok()
		if err == nil {
			if _, undefined := matcher.Match("%{"+name+"}", ""); undefined == nil && r.definitions[name] != definitions[name] {
				err = errors.New("it is defined already; choose another name")
			} else {
				_, err = matcher.Match(definitions[name], "")
			}
		}
		if err != nil {
			r.mistake(fmt.Errorf("%s: %w", name, shorten(err)), "definitions", name)
		} else {
			r.definitions[name] = definitions[name]
		}
	}
}
