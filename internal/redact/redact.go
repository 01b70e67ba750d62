// Package redact replaces the names of users and hosts, and addresses, with stand-ins that stay
// the same throughout one answer.
package redact

import (
	"fmt"
	"net"
	"net/netip"
	"reflect"
	"regexp"
	"strings"

	"yarnscope/internal/model"
)

// What a name is of, which begins its stand-in.
const (
	user    = "user"
	host    = "host"
	address = "address"
	domain  = "domain" // of an e-mail address, or a Kerberos realm
)

// A Redactor numbers names in the order in which it replaces them.
type Redactor struct {
	known    map[string]identity // by each spelling
	standIns map[identity]string
	counts   map[string]int
}

type identity struct{ kind, name string }

// New returns a redactor that knows no name yet.
func New() *Redactor {
	return &Redactor{known: map[string]identity{}, standIns: map[identity]string{}, counts: map[string]int{}}
}

// Know adds names that are known to be those of users and hosts. A host may have a port.
func (r *Redactor) Know(names model.Names) {
	for _, name := range names.Users {
		r.add(user, name)
	}
	for _, name := range names.Hosts {
		if bare, _, err := net.SplitHostPort(name); err == nil {
			name = bare
		}
		r.add(host, name)
	}
}

func (r *Redactor) add(kind, name string) {
	if kind == user { // a principal is a user, perhaps a host, and a realm
		var instance, realm string
		name, realm, _ = strings.Cut(name, "@")
		name, instance, _ = strings.Cut(name, "/")
		r.add(host, instance)
		r.add(domain, realm)
	}
	name = strings.Trim(name, ".-")
	if _, err := netip.ParseAddr(name); err == nil || !hasLetter.MatchString(name) && (kind != user || len(name) < 5) || anonymous[strings.ToLower(name)] {
		return // addresses are known by their form
	}
	id := identity{kind, name}
	spellings := []string{name, strings.ReplaceAll(name, ".", "_dot_")} // as in the queue named after a user
	if short, rest, qualified := strings.Cut(name, "."); kind != user {
		id.name = strings.ToLower(name)
		spellings = []string{name, id.name, strings.ToUpper(name)}
		if !qualified {
			spellings = spellings[:1] // "rm" is a host, and "RM" is not
		} else if kind == host && !vocabulary[strings.ToLower(short)] && !anonymous[strings.ToLower(short)] && hasLetter.MatchString(short) {
			spellings = append(spellings, short)
		}
		if kind == host && strings.Contains(rest, ".") {
			r.add(domain, rest)
		}
	}
	for _, spelling := range spellings {
		if old, taken := r.known[spelling]; !taken || old.kind == host && kind == host && old.name == spelling && qualifies(id.name, spelling) {
			r.known[spelling] = id
		}
	}
}

func qualifies(full, short string) bool { return strings.HasPrefix(full, short+".") }

func (r *Redactor) standIn(id identity) string {
	if r.standIns[id] == "" {
		r.counts[id.kind]++
		r.standIns[id] = fmt.Sprintf("%s-%d", id.kind, r.counts[id.kind])
	}
	return r.standIns[id]
}

// Copy returns a copy of a value with every string redacted, having first learnt from them all.
// A field tagged redact:"-" holds one of the program's own words, and is left alone.
func Copy[T any](r *Redactor, value T) T {
	mapStrings(reflect.ValueOf(value), func(text string) string { r.Learn(text); return text })
	return mapStrings(reflect.ValueOf(value), r.Text).Interface().(T)
}

func mapStrings(from reflect.Value, change func(string) string) reflect.Value {
	to := reflect.New(from.Type()).Elem()
	to.Set(from)
	switch kind := from.Kind(); {
	case kind == reflect.String:
		to.SetString(change(from.String()))
	case kind == reflect.Pointer && !from.IsNil():
		to.Set(mapStrings(from.Elem(), change).Addr())
	case kind == reflect.Slice && !from.IsNil():
		to.Set(reflect.MakeSlice(from.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			to.Index(i).Set(mapStrings(from.Index(i), change))
		}
	case kind == reflect.Struct:
		for i := range from.NumField() {
			if field := from.Type().Field(i); field.IsExported() && field.Tag.Get("redact") != "-" {
				to.Field(i).Set(mapStrings(from.Field(i), change))
			}
		}
	}
	return to
}

var (
	hasLetter = regexp.MustCompile(`\pL`)
	word      = regexp.MustCompile(`[\pL\pN_$](?:[\pL\pN_$.-]*[\pL\pN_$])?`)
	part      = regexp.MustCompile(`[\pL\pN$]+`)
)

// Text replaces the addresses in a text, and the names that the redactor knows or has learnt.
func (r *Redactor) Text(text string) string {
	var out strings.Builder
	done := 0
	for _, found := range addressesIn(text) {
		out.WriteString(word.ReplaceAllStringFunc(text[done:found.start], r.word))
		out.WriteString(r.standIn(identity{address, found.address.String()}))
		done = found.end
	}
	return out.String() + word.ReplaceAllStringFunc(text[done:], r.word)
}

// word redacts a run of letters, digits, dots and dashes. Of a property's name, only a queue or user within it may change.
func (r *Redactor) word(text string) string {
	if _, isName := r.known[text]; isName {
		return r.within(text)
	}
	if match := namedInKey.FindStringSubmatch(text); match != nil {
		return match[1] + r.within(match[2]) + match[3]
	}
	if isTerm(text) && !r.endsInDomain(text) {
		return text
	}
	return r.within(text)
}

func (r *Redactor) endsInDomain(text string) bool {
	for rest, more := text, true; more; _, rest, more = strings.Cut(rest, ".") {
		if r.known[rest].kind == domain {
			return true
		}
	}
	return false
}

// within replaces the longest known name at each place in a word where one begins and ends between separators.
func (r *Redactor) within(text string) string {
	const longest = 24 // parts in a name
	if id, isName := r.known[text]; isName {
		return r.standIn(id)
	}
	parts := part.FindAllStringIndex(text, -1)
	var out strings.Builder
	done := 0
	for first := 0; first < len(parts); first++ {
		for last := min(first+longest, len(parts)-1); last >= first; last-- {
			if id, isName := r.known[text[parts[first][0]:parts[last][1]]]; isName {
				out.WriteString(text[done:parts[first][0]] + r.standIn(id))
				done, first = parts[last][1], last
				break
			}
		}
	}
	return out.String() + text[done:]
}
