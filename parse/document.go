package parse

import (
	"bytes"

	"yarnscope/internal/model"
)

// IsDocument reports whether head is the start of a file that must be read whole.
func IsDocument(head []byte) bool {
	return isTranscript(head) || isSchedulerPage(head) || isConfiguration(head)
}

// Sanitize returns a document without what must not leave the host. Its errors begin with a line number.
func Sanitize(document []byte) ([]byte, error) {
	switch {
	case isTranscript(document):
		return sanitizeTranscript(document)
	case isSchedulerPage(document):
		return document, nil // as any log, it is text that its user chose
	}
	return sanitizeConfiguration(document)
}

func parseDocument(chunk *model.Chunk) (model.Batch, error) {
	switch {
	case isTranscript(chunk.Data):
		return parseTranscript(chunk)
	case isSchedulerPage(chunk.Data):
		return parseSchedulerPage(chunk)
	}
	return parseConfiguration(chunk)
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte{'\n'})
}
