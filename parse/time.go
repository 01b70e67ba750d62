package parse

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A clock reads the times of one log. Most are of the same second as the one before.
type clock struct {
	zone   *time.Location
	second string // "2006-01-02 15:04:05,"
	at     time.Time
}

func (c *clock) read(text string) (at time.Time, err error) {
	const millis = len("2006-01-02 15:04:05,")
	if len(text) != millis+3 || text[millis-1] != ',' && text[millis-1] != '.' {
		return parseTime(text, c.zone)
	}
	fraction, err := strconv.ParseUint(text[millis:], 10, 16)
	if err != nil {
		return parseTime(text, c.zone)
	}
	if text[:millis] != c.second {
		if at, err = parseTime(text, c.zone); err != nil {
			return at, err
		}
		c.second, c.at = text[:millis], at.Truncate(time.Second)
	}
	return c.at.Add(time.Duration(fraction) * time.Millisecond), nil
}

// parseTime reads a TIMESTAMP. zone applies unless the text carries its own.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	form := []byte("2006-01-02 15:04:05")
	switch {
	case len(text) >= 17 && text[2] == '/':
		form = []byte("06/01/02 15:04:05")
	case len(text) >= len(form):
		form[4], form[7], form[10] = text[4], text[7], text[10]
	}
	if len(text) > len(form) {
		switch tail := text[len(form):]; {
		case strings.Contains(tail, ":") || strings.HasSuffix(tail, "Z"):
			form = append(form, "Z07:00"...)
		case strings.ContainsAny(tail, "+-"):
			form = append(form, "Z0700"...)
		}
	}
	at, err := time.ParseInLocation(string(form), text, zone) // it accepts a fraction after the seconds
	if err != nil || at.Year() < 1971 || at.Year() > 2200 {
		return time.Time{}, fmt.Errorf("%q is not a valid time", text)
	}
	return at, nil
}
