package parse

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"yarnscope/internal/charset"
	"yarnscope/internal/model"
)

// maxTextBytes bounds the text kept with an event. The longest message that matters, a queue's
// settings, is under 2 KiB. Patterns see the whole line.
const maxTextBytes = 4096

// stampForm is how YARN writes a time in diagnostics and on its pages.
const stampForm = "Mon Jan 02 15:04:05 -0700 2006"

// fill turns a pattern's captures into an event's fields.
func (p *Parser) fill(event *model.Event, fits *pattern, found captures, message string) error {
	event.Type, event.Origin, event.Framework = fits.Type, fits.origin, fits.framework
	if fits.Multiline {
		message = strings.ReplaceAll(found.get("matched"), "\r", "")
	}
	event.Text = excerpt(message)
	var failed string // of several, the same one is reported whatever their order
	var failure error
	check := func(name string, err error) {
		if err != nil && name > failed {
			failed, failure = name, fmt.Errorf("%s of %s: %w", name, fits.Type, err)
		}
	}
	try := func(name, value string) { check(name, p.assign(event, name, value)) }
	for _, c := range found {
		switch c.name {
		case "matched":
			continue
		case "sequence": // DistributedShell spells its id out
			try("application", fmt.Sprintf("appattempt_%s_%04s_%s", found.get("cluster_timestamp"), c.value, found.get("attempt")))
		case "elapsed":
			if fits.Type == model.TypeAppAge || elapsedPart.MatchString(c.value) { // a user's pattern may mean anything by the name
				check(c.name, age(event, found.get("started"), c.value))
			}
		}
		try(c.name, c.value)
	}
	for name, value := range fits.Set {
		try(name, value)
	}
	return failure
}

func excerpt(message string) string {
	message = strings.Trim(message, " \t\x00")
	if len(message) > maxTextBytes {
		kept := charset.Truncate(message, maxTextBytes)
		return fmt.Sprintf("%s [%d more bytes]", kept, len(message)-len(kept))
	}
	return message
}

// assign stores one capture. Its name says where it goes; any other name goes into Fields.
func (p *Parser) assign(event *model.Event, name, value string) error {
	var err error
	switch name {
	case "application":
		event.Application, event.Attempt = p.applicationOf(value)
	case "container":
		event.Container = value
		event.Application, event.Attempt = p.applicationOf(value)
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
		event.Size, err = amount(event, name, value)
	case "used":
		event.Used, err = amount(event, name, value)
	case "free":
		event.Free, err = amount(event, name, value)
	case "other":
		_, err = amount(event, "size", value)
	case "gpus":
		_, err = amount(event, "size", "<memory:0, vCores:0, "+model.GPU+": "+value+">")
	case "stamp":
		if at, err := time.Parse(stampForm, value); err == nil && event.Time.IsZero() && at.Year() > 1970 {
			event.Time = at
		}
	case "settings":
		p.assignSettings(event, value)
	case "title":
		setField(event, name, summaryEscapes.Replace(value))
	default:
		setField(event, name, value)
	}
	return err
}

// queueSetting finds the next in a queue's dump, with all that stands before it.
const queueSetting = `^(?P<matched>(?s:.*?)(?:\n *|, )(?P<key>\w+) ?= ?(?P<value><[^<>]*>|\{[^{}\n]*\}|[^\s,]+))`

func (p *Parser) assignSettings(event *model.Event, dump string) {
	for rest := "\n" + dump; ; rest = rest[len(p.prefix.get("matched")):] {
		if p.prefix = p.capture(p.prefix[:0], &p.queueSetting, rest); len(p.prefix) == 0 {
			return
		}
		if key := p.prefix.get("key"); !usageFigures[key] {
			setField(event, strings.Replace(key, "asbolute", "absolute", 1), p.prefix.get("value")) // sic, up to 2.8
		}
	}
}

var (
	// usageFigures are the figures in a queue's dump that are not settings.
	usageFigures   = map[string]bool{"usedCapacity": true, "absoluteUsedCapacity": true, "numContainers": true, "acls": true}
	summaryEscapes = strings.NewReplacer(`\\`, `\`, `\,`, `,`, `\=`, `=`, `\n`, "\n", `\r`, "\r")
	elapsedPart    = regexp.MustCompile(`(\d+)(hrs|mins|sec)`)
	digits         = regexp.MustCompile(`\d+`)
)

// amount reads a resource. Types other than memory and vcores go into the field NAME_other.
func amount(event *model.Event, name, text string) (model.Amount, error) {
	if size, plain := plainAmount(text); plain {
		return size, nil
	}
	if other := model.OtherResources(text); len(other) > 0 {
		setField(event, name+"_other", other.String())
	}
	return model.ParseAmount(text)
}

// plainAmount reads the usual form of a resource, and no other.
func plainAmount(text string) (model.Amount, bool) {
	memory, vcores, _ := strings.Cut(strings.TrimPrefix(text, "<memory:"), ", vCores:")
	mb, mbErr := strconv.Atoi(memory)
	cores, coresErr := strconv.Atoi(strings.TrimSuffix(vcores, ">"))
	return model.Amount{MemoryMB: model.Some(int64(mb)), VCores: model.Some(int64(cores))}, mbErr == nil && coresErr == nil && text[0] == '<'
}

// age makes an event of the RM's application page happen when the page was shown, with the seconds since the start as its count.
func age(event *model.Event, started, elapsed string) error {
	units := map[string]int64{"hrs": 3600, "mins": 60, "sec": 1}
	parts := elapsedPart.FindAllStringSubmatch(elapsed, -1)
	if len(parts) == 0 {
		return fmt.Errorf("%q is not a duration", elapsed)
	}
	for _, part := range parts {
		n, err := strconv.ParseInt(part[1], 10, 21) // a million hours, which a time.Duration still holds
		if err != nil {
			return fmt.Errorf("%q is too long a duration", elapsed)
		}
		event.Count += n * units[part[2]]
	}
	if at, err := time.Parse(stampForm, singleSpaced(started)); err == nil && at.Year() > 1970 {
		event.Time = at.Add(time.Duration(event.Count) * time.Second)
	}
	return nil
}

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

// sumOfNumbers is unknown for a text that has none.
func sumOfNumbers(text string) (model.Optional, error) {
	var sum model.Optional
	for _, part := range digits.FindAllString(text, -1) {
		value, err := number(part)
		if err != nil {
			return value, err
		}
		sum = model.Some(sum.Value + value.Value)
	}
	return sum, nil
}
