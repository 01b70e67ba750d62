package main

import (
	"bufio"
	"regexp"
	"strconv"
	"time"
)

// changing matches what must be fresh in each copy of a log: its times, and the RM's start in its ids.
var changing = regexp.MustCompile(`(?m)^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)|(?:application|appattempt|container(?:_e\d+)?|job)_(\d{13})`)

// repeat writes a real log again and again, each copy after the last in time, until it has so many bytes.
func repeat(out *bufio.Writer, log []byte, size int64) {
	places := changing.FindAllSubmatchIndex(log, -1)
	times, ids := make([]time.Time, len(places)), make([]int64, len(places))
	var first, last time.Time
	for i, at := range places {
		if at[2] < 0 {
			ids[i], _ = strconv.ParseInt(string(log[at[4]:at[5]]), 10, 64) // thirteen digits
		} else if times[i], _ = time.Parse(time.DateTime, string(log[at[2]:at[3]])); times[i].After(last) {
			if last = times[i]; first.IsZero() {
				first = last
			}
		}
	}
	step := last.Sub(first) + time.Minute
	for shift, written := time.Duration(0), int64(0); written < size; shift, written = shift+step, written+int64(len(log)) {
		done := 0
		for i, at := range places {
			from, to, fresh := at[4], at[5], strconv.FormatInt(ids[i]+shift.Milliseconds(), 10)
			if at[2] >= 0 {
				from, to, fresh = at[2], at[3], times[i].Add(shift).Format(time.DateTime)
			}
			_, _ = out.Write(log[done:from]) // Flush reports a failure
			_, _ = out.WriteString(fresh)
			done = to
		}
		_, _ = out.Write(log[done:])
	}
}
