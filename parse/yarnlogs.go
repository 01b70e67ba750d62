package parse

import (
	"bytes"
	"regexp"

	"yarnscope/internal/model"
)

var (
	bundleHeader = regexp.MustCompile(`(?m)^Container: (` + containerID.String() + `) on \S`)
	bundleFrame  = regexp.MustCompile(`^(?:LogType: ?(.*?)\s*|Log ?Contents:\s*)$`)
	bundleEnd    = []byte("End of LogType:")
)

// Unbundler returns a function that takes the lines of `yarn logs` output in turn and says which
// log each belongs to. It returns nil if head is not the start of such output.
func Unbundler(head []byte) func(line []byte) model.BundleLine {
	if !bundleHeader.Match(head) {
		return nil
	}
	var container, name string
	inLog, opening := true, true // whatever precedes the first header is the client's own log
	return func(line []byte) model.BundleLine {
		text := model.TrimEOL(line)
		if bytes.HasPrefix(text, []byte("Container: ")) {
			if match := bundleHeader.FindSubmatch(text); match != nil {
				container, inLog = string(match[1]), false
			}
		} else if bytes.HasPrefix(text, []byte("Log")) {
			if match := bundleFrame.FindSubmatch(text); match != nil {
				opening, inLog = true, !bytes.HasPrefix(text, []byte("LogType:"))
				if !inLog {
					name = rotationSuffix.ReplaceAllString(string(match[1]), "")
				}
				return model.BundleLine{}
			}
		}
		if !inLog {
			return model.BundleLine{}
		}
		if end := bytes.LastIndex(line, bundleEnd); end >= 0 { // 2.7 and 2.8 glue it to the last line
			line, inLog = line[:end], false
		}
		result := model.BundleLine{Text: line, Opens: opening, Container: container, Name: name}
		opening = false
		return result
	}
}
