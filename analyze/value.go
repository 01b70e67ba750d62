package analyze

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A value is a setting, with where it came from.
type value struct {
	key, text string
	file      string   // where it is set
	source    citation // empty for a Hadoop default
	logged    bool
	unseen    bool   // it is a default, and the file that could override it was not given
	mismatch  string // how a file disagrees with the log
}

func (v value) isSet() bool { return v.source.ref != nil }

func (v value) isTrue() bool { return strings.EqualFold(v.text, "true") }

func (v value) float() float64 {
	number, _ := strconv.ParseFloat(v.text, 64) // lookUp has checked that it is one
	return number
}

func (v value) int() int64 { return int64(min(v.float(), unlimited)) }

// lookUp returns what the files give for a key, else its default. If the default is a number,
// a value that is not one is reported and passed over.
func (f files) lookUp(file, key, fallback string) value {
	v := value{key: key, file: file, text: fallback, unseen: !f.given[file]}
	row := f.byKey[key]
	if row == nil {
		return v
	}
	if strings.Contains(row.Value, "${") { // reading the file has reported the variable
		v.unseen = true
		return v
	}
	if isNumber(fallback) && !isNumber(row.Value) {
		v.unseen, v.mismatch = true, fmt.Sprintf("%s sets %s to %q, which is not a number", row.Path, row.Key, row.Value)
		return v
	}
	v.text, v.source, v.unseen = row.Value, citation{ref: row.Ref}, false
	return v
}

func isNumber(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// asLogged overrides a value with what the RM logged at the time, which outranks a file of unknown age.
func (v value) asLogged(text string, source citation) value {
	same := strings.EqualFold(className(text), className(v.text))
	if isNumber(text) && isNumber(v.text) {
		same = math.Abs(value{text: text}.float()-v.float()) < 1e-3
	}
	if !same && v.isSet() {
		v.mismatch = fmt.Sprintf("%s sets %s to %s, but the RM logged %s; the log was used", v.file, v.key, className(v.text), className(text))
	} else if !same && !v.unseen && v.text != "" {
		v.mismatch = fmt.Sprintf("%s leaves %s at %s, but the RM logged %s; the log was used", v.file, v.key, className(v.text), className(text))
	}
	if !same || !v.isSet() {
		v.text = text
	}
	v.source, v.logged, v.unseen = source, true, false
	return v
}

func className(text string) string {
	if isNumber(text) {
		return text
	}
	return text[strings.LastIndexByte(text, '.')+1:]
}

// onlyMismatch keeps of a value only its disagreement with a file.
func (v value) onlyMismatch() value { return value{mismatch: v.mismatch} }

// unreadable reports a value that is set and cannot be understood.
func (v value) unreadable() value {
	if v.isSet() {
		v.mismatch, v.source, v.unseen = fmt.Sprintf("%s sets %s to %q, which cannot be read", v.file, v.key, v.text), citation{}, true
	}
	v.text = ""
	return v
}

// named puts a placeholder into the key of a setting whose queue is not known.
func (v value) named() value {
	v.key = strings.Replace(v.key, capacityPrefix+".", capacityPrefix+"QUEUE_PATH.", 1)
	return v
}
