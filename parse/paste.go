package parse

import (
	"html"
	"regexp"
	"strconv"
	"strings"
)

// This file undoes what happens to text between a log and a ticket: it is put into a JSON or
// Python string, flattened into one line, or passed through a web page or a word processor.

var (
	// A backslash alone proves nothing: DOMAIN\nancy is a user.
	escapedBreak = regexp.MustCompile(`\\[nr](?:\\|\d|\s|\[)`)
	escapedText  = regexp.MustCompile(`\\u00|\\["']|["'].*\\[nt]|\\[nt].*(?:["']|\\[nt])`)
	escape       = regexp.MustCompile(`\\+(?:u[0-9a-fA-F]{4}|[nrt"'/])`)
	// flattenedBreak is where a line ended: between the strings of an array, or where Livy's clients put a semicolon.
	flattenedBreak = regexp.MustCompile(`["'], ?u?["']| ; (\t)`)
	embeddedPrefix = regexp.MustCompile(`\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T]|\d\d/\d\d/\d\d )\d\d:\d\d:\d\d(?:[,.]\d+)?Z?\]? +(?:\[[^\]]*\] +)?\[?(?:INFO|WARN|ERROR)\b`)
	typography     = strings.NewReplacer("\u2018", "'", "\u2019", "'", "\u201c", `"`, "\u201d", `"`, "\u00a0", " ", "\u200b", "")
)

// restore returns a message as it was logged, with a newline wherever it held several lines.
// prefixed says that it is the first line of a record, and so less likely to have been tampered with.
func restore(message string, prefixed bool) string {
	if strings.Contains(message, "appId=application_") {
		return message // a summary has escapes of its own, and a name that its user chose
	}
	if strings.IndexByte(message, '\\') >= 0 && (escapedBreak.MatchString(message) || !prefixed && escapedText.MatchString(message)) {
		message = escape.ReplaceAllStringFunc(message, unescape)
	}
	if strings.Contains(message, "&lt;") || strings.Contains(message, "&#") || strings.Contains(message, "&apos;") {
		message = html.UnescapeString(message)
	}
	if strings.IndexByte(message, 0xe2) >= 0 || strings.IndexByte(message, 0xc2) >= 0 {
		message = typography.Replace(message)
	}
	if !prefixed && (strings.Contains(message, `",`) || strings.Contains(message, "',")) || strings.Contains(message, " ; \t") {
		message = flattenedBreak.ReplaceAllString(message, "\n$1")
	}
	if hasLevel(message) {
		message = embeddedPrefix.ReplaceAllString(message, "\n$0")
	}
	return message
}

func hasLevel(message string) bool {
	return strings.Contains(message, "WARN") || strings.Contains(message, "INFO") || strings.Contains(message, "ERROR")
}

func unescape(sequence string) string {
	switch code := strings.TrimLeft(sequence, `\`); code[0] {
	case 'n':
		return "\n"
	case 'r':
		return ""
	case 't':
		return "\t"
	case 'u':
		character, _ := strconv.ParseUint(code[1:], 16, 16) // the pattern admits four hex digits
		return string(rune(character))
	default:
		return code
	}
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
