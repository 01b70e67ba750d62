package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
)

// JSON writes a report or a plan in the form that programs rely on.
func JSON(out io.Writer, report any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := out.Write(printableJSON(text.Bytes()))
	return err
}

func compactJSON(value any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return compactJSON(fmt.Sprint(value))
	}
	return printableJSON(bytes.TrimSpace(buffer.Bytes()))
}

// unescaped are the characters that a terminal acts on and JSON allows in a string.
var unescaped = regexp.MustCompile(`[\x7f-\x9f\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// printableJSON returns the same JSON value, written so that it cannot steer a terminal.
func printableJSON(text []byte) []byte {
	return unescaped.ReplaceAllFunc(text, func(match []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(match)[0]) })
}
