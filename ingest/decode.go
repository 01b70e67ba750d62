package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode returns a file's text: decompressed, in UTF-8 and without a byte order mark.
// It refuses a file that is empty or not text.
func decode(raw io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReaderSize(raw, headBytes)
	if magic, _ := text.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(text)
		if err != nil {
			return nil, fmt.Errorf("truncated or damaged gzip header: %w", err)
		}
		text = bufio.NewReaderSize(&stickyReader{reader: unzipped}, headBytes)
	}
	if mark, _ := text.Peek(1); len(mark) == 1 && mark[0] >= 0xef {
		text = bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), headBytes)
	}
	head, err := text.Peek(headBytes)
	switch {
	case len(head) == 0 && !errors.Is(err, io.EOF):
		return nil, damage(err, 0, "nothing was read")
	case len(bytes.TrimSpace(head)) == 0 && errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty")
	case isBinary(head):
		return nil, errors.New("a binary file, not a log or configuration")
	}
	return text, nil
}

// A stickyReader repeats its first error, which bufio reports only once and Peek would use up.
type stickyReader struct {
	reader io.Reader
	err    error
}

func (s *stickyReader) Read(buffer []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.reader.Read(buffer)
	}
	return n, s.err
}

// isBinary counts control characters. A run of NULs counts once, as crashes leave those in logs.
func isBinary(head []byte) bool {
	controls, length := 0, 0
	for i, b := range head {
		if b == 0 && i > 0 && head[i-1] == 0 {
			continue
		}
		length++
		if b < ' ' && (b < '\t' || b > '\r') && b != 0x1b {
			controls++
		}
	}
	return controls*50 > length // random bytes have one in ten
}
