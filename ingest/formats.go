package ingest

import (
	"compress/bzip2"
	"errors"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// maxWindowBytes is twice what zstd --long and --ultra use.
const maxWindowBytes = 256 << 20

// A compression is a format that wraps one stream.
type compression struct {
	name string
	open func(io.Reader) (io.Reader, error)
}

var (
	bzip2Magic = regexp.MustCompile(`^BZh[1-9](?:1AY&SY|\x17rE8P)`)
	zipMagic   = []string{"PK\x03\x04", "PK\x05\x06"}
)

func compressionOf(head []byte) *compression {
	switch {
	case hasPrefix(head, "\x1f\x8b"):
		return &compression{"gzip", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }}
	case bzip2Magic.Match(head):
		return &compression{"bzip2", func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }}
	case hasPrefix(head, "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"): // pzstd opens with a frame to skip
		return &compression{"zstd", func(r io.Reader) (io.Reader, error) {
			// With one decoder it starts no goroutine, and so needs no closing.
			return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
		}}
	case hasPrefix(head, "\xfd7zXZ\x00"):
		return &compression{"xz", func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) }}
	}
	return nil
}

func isZip(head []byte) bool { return hasPrefix(head, zipMagic...) }

func isTar(head []byte) bool {
	const magicAt = 257
	return len(head) > magicAt && hasPrefix(head[magicAt:], "ustar\x00", "ustar  \x00")
}

// unreadFormat names a format that people send and yarnscope does not read, and says what to do.
func unreadFormat(head []byte) error {
	switch {
	case hasPrefix(head, "\xd1\x11\xd3\x68\x91\xb5\xd7\xb6"):
		return errors.New("aggregated logs in Hadoop's TFile format, which is not read; give the output of: yarn logs -applicationId APP_ID")
	case hasPrefix(head, "7z\xbc\xaf\x27\x1c"):
		return errors.New("a 7z archive, which is not read; unpack it first")
	case hasPrefix(head, "Rar!\x1a\x07"):
		return errors.New("a rar archive, which is not read; unpack it first")
	case hasPrefix(head, "\x04\x22\x4d\x18"):
		return errors.New("compressed with lz4, which is not read; decompress it first")
	case hasPrefix(head, "\x1f\x9d"):
		return errors.New("compressed with compress (.Z), which is not read; decompress it first")
	case hasPrefix(head, "\x89PNG", "\xff\xd8\xff", "%PDF-", `{\rtf`):
		return errors.New("a picture, PDF or RTF file, which is not read; give its text")
	}
	return nil
}
