package redact

import (
	"cmp"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"yarnscope/internal/words"
)

var (
	// anonymous names identify nobody, and are also words of Hadoop's that commands and keys need.
	anonymous = words.Set(`root yarn hadoop hdfs mapred spark hive tez flink user users default nobody dr.who localhost null none unknown
		host node queue resourcemanager nodemanager http _host rm_host host-name n/a`)
	// vocabulary is the parts of terms such as max-cpu and yarn-site.xml, which stay even if a user is called max.
	vocabulary = words.Set(`max min maximum minimum cpu mem memory mb vcores allocation am rm limit factor percent user queue capacity fair scheduler
		yarn site xml log conf spark defaults mapred node nodes cluster full running apps resource master worker share`)

	property   = regexp.MustCompile(`^(?:-D)?(?:yarn|spark|mapreduce|mapred|tez|hadoop|dfs|hive|taskmanager|jobmanager|cluster-manager|scheduler)\.[\w.-]+$`)
	className  = regexp.MustCompile(`^(?:(?:org|com|java|javax|sun|scala|io|net|jdk)\.(?:[a-z]\w*\.)+[\w$.]+|(?:[a-z]\w*\.)+[A-Z][a-z][\w$]*[A-Z][\w$.]*)$`)
	identifier = regexp.MustCompile(`^(?:application|appattempt|container)_e?\d[\d_]+$`)
	namedInKey = regexp.MustCompile(`^((?:yarn\.scheduler\.capacity\.)?user\.|yarn\.scheduler\.capacity\.)(.+)(\.[^.]+)$`)
	fileName   = regexp.MustCompile(`(?i)\.(?:log|out|err|txt|xml|json|conf|properties|java|scala|py|sh|gz|bz2|xz|zst|zip|tar|jar|md|so|status|yaml|\d+)$`)
)

// isTerm reports whether a word is a property, a class, an id or one of Hadoop's terms.
func isTerm(text string) bool {
	parts := part.FindAllString(text, -1)
	return property.MatchString(text) && !fileName.MatchString(text) || className.MatchString(text) || identifier.MatchString(text) ||
		len(parts) > 1 && !slices.ContainsFunc(parts, func(p string) bool { return !vocabulary[p] })
}

const (
	aName    = `([\pL\pN_][\pL\pN_.$-]*)`
	aHost    = `([A-Za-z0-9][\w.-]*)`
	topLevel = `(?i:com|org|net|edu|gov|mil|int|io|ai|cloud|info|biz|internal|local|localdomain|lan|corp|intra|intranet|private|site|svc|test|example|invalid|` +
		`au|br|ca|ch|cn|de|es|eu|fr|in|it|jp|kr|nl|no|pl|ru|se|uk|us)`
)

// A clue finds names by where they stand. It has a kind for each of its groups.
type clue struct {
	kinds   []string
	pattern *regexp.Regexp
}

// clues are compiled when first needed, as that would add 3 ms to the start of every command and of its engine.
var clues = sync.OnceValue(func() []clue {
	return []clue{
		{[]string{user, host, domain}, regexp.MustCompile(aName + `/` + aHost + `@([A-Z][A-Z0-9.-]+)`)},
		{[]string{user, domain}, regexp.MustCompile(`([\pL\pN_][\pL\pN_.+-]*)@([A-Za-z0-9][\w-]*(?:\.[\w-]+)+|[A-Z]{3,}\b)`)},
		{[]string{user, host}, regexp.MustCompile(`\b[a-z][a-z0-9+]*://(?:` + aName + `(?::[^\s/@]*)?@)?` + aHost)},
		{[]string{user}, regexp.MustCompile(`(?:/(?:home|Users|user|usercache|app-logs|staging)/|\broot\.users?\.|\.user-settings\.)([\pL\pN_][\pL\pN_$-]*)`)},
		{[]string{user}, regexp.MustCompile(`/(?:home|Users|user|usercache|app-logs|staging)/` + aName + `/`)},
		{[]string{user}, regexp.MustCompile(`(?:\b(?i:user(?:_?name)?|owner|ugi)\\?"?(?:\s?:\s*|=)\\?"?|\b(?:by|from|for) user |\bUser (?:'|"))` + aName)},
		{[]string{user, host}, regexp.MustCompile(`\b(?:yarn|hadoop|mapred)-([\w.]+)-(?:resourcemanager|nodemanager|timelineserver|historyserver)-([\w.-]+?)\.(?:log|out)\b`)},
		{[]string{host}, regexp.MustCompile(`\b(?i:host(?:_?name)?|node_?id|node_?http_?address)\\?"?(?:\s?:\s*|\s?=\s?)\\?"?` + aHost)},
		{[]string{host}, regexp.MustCompile(`(?:^|[^\w./-])` + aHost + `/(?:\d{1,3}\.){3}\d{1,3}`)},
		{[]string{host}, regexp.MustCompile(`(?:^|[^\w.-])` + aHost + `:(?:80[2-489]\d|8188|19888|45454)\b`)},
		{[]string{host}, regexp.MustCompile(`(?:^|[^\w.-])([a-z][a-z_-]*[\d.][\w.-]*):\d{4,5}\b`)}, // any port, unless it could be "headroom:40960"
		{[]string{host}, regexp.MustCompile(`\b(ip(?:-\d{1,3}){4}(?:\.[a-z][\w-]*)*?\.internal|ip(?:-\d{1,3}){4})\b`)},
		{[]string{host}, regexp.MustCompile(`(?:^|[^\w.@-])((?:[A-Za-z0-9][\w-]*\.)+` + topLevel + `)(?:$|[^\w.-]|\.(?:$|\s|log\b))`)},
	}
})

// Learn looks in a text for names by where they stand: in an e-mail address, a principal, a URL, a home folder and so on.
func (r *Redactor) Learn(text string) {
	for _, clue := range clues() {
		for _, match := range clue.pattern.FindAllStringSubmatch(text, -1) {
			for i, kind := range clue.kinds {
				if name := match[i+1]; kind != host || couldBeHost(name) {
					r.add(kind, name)
				}
			}
		}
	}
}

var (
	endsInTopLevel = regexp.MustCompile(`\.(?:com|org|net|edu|gov|io|internal|lan|corp|localdomain)$`)
	notHost        = regexp.MustCompile(`^(?:root|java|javax|sun|org|com)\.|(?:^|\.)apache\.org$|^(?:yarn|hadoop)-.*-(?:resource|node)manager-`)
)

// couldBeHost tells a host such as spark.example.com from a property, a class, a queue or a file.
func couldBeHost(name string) bool {
	return !notHost.MatchString(name) && !fileName.MatchString(name) && !vocabulary[name] && (!isTerm(name) || endsInTopLevel.MatchString(name))
}

var (
	ipv4 = regexp.MustCompile(`\d+(?:\.\d+){3,}`)
	ipv6 = regexp.MustCompile(`(?:[0-9A-Fa-f]{0,4}:){2,8}(?:(?:\d{1,3}\.){3}\d{1,3}|[0-9A-Fa-f]{1,5})?(?:%\w+)?`)
	// Vendors number their builds like addresses: HDP 3.1.0.0-78.
	beforeVersion = regexp.MustCompile(`(?i)(?:version\W{0,3}|hadoop[ -]|hd[pi][ /-]?|spark[ -]|\bv)$`)
	afterVersion  = regexp.MustCompile(`^(?:-\w|\.jar)`)
	wordEnd       = regexp.MustCompile(`\w$`)
)

type foundAddress struct {
	start, end int
	address    netip.Addr
}

// addressesIn finds IP addresses, in order. 0.0.0.0 stays: it names no host, and often explains a failure to connect.
func addressesIn(text string) []foundAddress {
	var found []foundAddress
	add := func(start, end int) bool {
		parsed, err := netip.ParseAddr(text[start:end])
		if err == nil && !parsed.IsUnspecified() && !slices.ContainsFunc(found, func(f foundAddress) bool { return f.start < end && start < f.end }) {
			found = append(found, foundAddress{start, end, parsed.Unmap().WithZone("")})
		}
		return err == nil
	}
	for _, at := range ipv6.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		if start > 0 && wordEnd.MatchString(text[start-1:start]) { // it follows a label, as in addr:fe80::1
			start += strings.IndexByte(text[start:], ':') + 1
		}
		if end < len(text) && wordEnd.MatchString(text[end:end+1]) {
			continue
		}
		if last := start + strings.LastIndexByte(text[start:end], ':'); !add(start, end) && last > start { // Java puts the port after one more colon
			add(start, last)
		}
	}
	for _, at := range ipv4.FindAllStringIndex(text, -1) {
		isVersion := text[at[0]+1] == '.' && (beforeVersion.MatchString(text[max(at[0]-12, 0):at[0]]) || afterVersion.MatchString(text[at[1]:]))
		if !isVersion {
			add(at[0], at[1])
		}
	}
	slices.SortFunc(found, func(a, b foundAddress) int { return cmp.Compare(a.start, b.start) })
	return found
}
