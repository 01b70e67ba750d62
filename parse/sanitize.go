package parse

import (
	"bytes"
	"encoding/xml"
	"regexp"
)

var xmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)

// sanitizeConfiguration rewrites a configuration file with only the settings that yarnscope keeps, each on its
// original line. Everything else goes, comments included, so no credential can be in the result.
// Its errors begin with a line number.
func sanitizeConfiguration(document []byte) ([]byte, error) {
	isXML := xmlOpening.Match(document)
	settings := listSettings(document)
	var out bytes.Buffer
	if isXML {
		var file string
		var err error
		if settings, file, err = xmlSettings(document); err != nil {
			return nil, err
		}
		if file != "" { // an allocation file has no place for a secret but its comments
			return xmlComment.ReplaceAllFunc(document, lineBreaksOf), nil
		}
		out.WriteString("<configuration>")
	}
	var done int64
	for _, s := range settings {
		if !keeps(s.key) {
			continue
		}
		out.Write(lineBreaksOf(document[done:s.offset]))
		if done = s.offset; !isXML {
			out.WriteString(s.key + "=" + s.value)
			continue
		}
		out.WriteString("<property><name>")
		_ = xml.EscapeText(&out, []byte(s.key)) // a Buffer never fails
		out.WriteString("</name><value>")
		_ = xml.EscapeText(&out, []byte(s.value))
		out.WriteString("</value></property>")
	}
	if isXML {
		out.WriteString("</configuration>")
	}
	out.WriteByte('\n')
	return out.Bytes(), nil
}

func lineBreaksOf(text []byte) []byte {
	return bytes.Repeat([]byte{'\n'}, bytes.Count(text, []byte{'\n'}))
}
