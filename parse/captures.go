package parse

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"yarnscope/internal/model"
)

// maxTextBytes bounds the text kept with an event. The longest message that matters, a queue's
// settings, is under 2 KiB. Patterns see the whole line.
const maxTextBytes = 4096

// fill turns a pattern's captures into an event's fields.
func fill(event *model.Event, p *pattern, captures map[string]string, message string) error {
	event.Type, event.Origin, event.Framework = p.Type, p.origin, p.framework
	if p.Multiline {
		message = strings.ReplaceAll(captures["matched"], "\r", "")
	}
	event.Text = excerpt(message)
	delete(captures, "matched")
	maps.Copy(captures, p.Set)
	if sequence, ok := captures["sequence"]; ok { // DistributedShell spells its id out
		captures["application"] = fmt.Sprintf("appattempt_%s_%04s_%s", captures["cluster_timestamp"], sequence, captures["attempt"])
	}
	var failed string // of several, the same one is reported whatever order the map is walked in
	var failure error
	for name, value := range captures {
		if err := assign(event, name, strings.ToValidUTF8(value, "\ufffd")); err != nil && name > failed {
			failed, failure = name, fmt.Errorf("%s of %s: %w", name, p.Type, err)
		}
	}
	return failure
}

func excerpt(message string) string {
	message = strings.Trim(message, " \t\x00")
	if len(message) > maxTextBytes {
		message = message[:maxTextBytes] + fmt.Sprintf(" [%d more bytes]", len(message)-maxTextBytes)
	}
	return strings.ToValidUTF8(message, "\ufffd")
}

// assign stores one capture. Its name says where it goes; any other name goes into Fields.
func assign(event *model.Event, name, value string) error {
	var err error
	switch name {
	case "application":
		event.Application, event.Attempt = applicationOf(value)
	case "container":
		event.Container = value
		event.Application, event.Attempt = applicationOf(value)
	case "node":
		event.Node = value
	case "queue":
		event.Queue = value
	case "user":
		event.User = value
	case "state":
		event.State = value
	case "name":
		event.Name = value
	case "count":
		var count model.Optional
		count, err = number(value)
		event.Count = count.Value
	case "priority":
		event.Priority, err = number(value)
	case "memory_mb":
		event.Size.MemoryMB, err = number(value)
	case "vcores":
		event.Size.VCores, err = number(value)
	case "parts_mb":
		event.Size.MemoryMB, err = sumOfNumbers(value)
	case "size":
		event.Size, err = model.ParseAmount(value)
	case "used":
		event.Used, err = model.ParseAmount(value)
	case "free":
		event.Free, err = model.ParseAmount(value)
	case "stamp":
		if at, err := time.Parse("Mon Jan 02 15:04:05 -0700 2006", value); err == nil && event.Time.IsZero() && at.Year() > 1970 {
			event.Time = at
		}
	case "settings":
		for _, pair := range queueSetting.FindAllStringSubmatch(value, -1) {
			if !passing[pair[1]] {
				setField(event, strings.Replace(pair[1], "asbolute", "absolute", 1), pair[2]) // sic, up to 2.8
			}
		}
	case "title":
		setField(event, name, summaryEscapes.Replace(value))
	default:
		setField(event, name, value)
	}
	return err
}

var (
	queueSetting = regexp.MustCompile(`(?m)(?:^|, )(\w+) ?= ?(<[^<>]*>|[^\s,]+)`)
	// passing are the figures in a queue's dump that are not settings.
	passing        = map[string]bool{"usedCapacity": true, "absoluteUsedCapacity": true, "numContainers": true, "acls": true}
	summaryEscapes = strings.NewReplacer(`\\`, `\`, `\,`, `,`, `\=`, `=`, `\n`, "\n", `\r`, "\r")
	digits         = regexp.MustCompile(`\d+`)
)

func setField(event *model.Event, name, value string) {
	if event.Fields == nil {
		event.Fields = map[string]string{}
	}
	event.Fields[name] = value
}

func number(text string) (model.Optional, error) {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return model.Optional{}, fmt.Errorf("%q is not a 64-bit number", text)
	}
	return model.Some(value), nil
}

func sumOfNumbers(text string) (model.Optional, error) {
	var sum int64
	for _, part := range digits.FindAllString(text, -1) {
		value, err := number(part)
		if err != nil {
			return value, err
		}
		sum += value.Value
	}
	return model.Some(sum), nil
}
