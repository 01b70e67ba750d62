package parse

import "yarnscope/internal/model"

// IsDocument reports whether head is the start of a file that must be read whole.
func IsDocument(head []byte) bool { return isConfiguration(head) }

// Sanitize returns a document without what must not leave the host. Its errors begin with a line number.
func Sanitize(document []byte) ([]byte, error) { return sanitizeConfiguration(document) }

func parseDocument(chunk *model.Chunk) (model.Batch, error) { return parseConfiguration(chunk) }
