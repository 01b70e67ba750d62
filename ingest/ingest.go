// Package ingest moves bytes: it finds files, decompresses them and cuts them into chunks.
// It knows nothing of YARN's wording; a Dialect tells it the little it needs.
package ingest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"yarnscope/internal/model"
)

// A Dialect recognises the structure of the input.
type Dialect struct {
	// StartsRecord reports whether a line begins a record.
	StartsRecord func(line []byte) bool
	// IsDocument reports whether a file that begins so must be read whole.
	IsDocument func(head []byte) bool
	// Sanitize returns a document without what must not leave the host. Its errors begin with a line number.
	Sanitize func(document []byte) ([]byte, error)
	// IsLog reports whether a file that begins so is a log, and not a script or some other text.
	IsLog func(head []byte) bool
	// IsWorkerFolder reports whether a folder's name is that of a container other than an AM.
	IsWorkerFolder func(name string) bool
	// ContainerLog returns the container and log name that a path gives, if any.
	ContainerLog func(path string) (container, name string)
	// Unbundler returns a splitter if a file that begins so holds several logs, else nil.
	Unbundler func(head []byte) func(line []byte) model.BundleLine
}

// A Reader turns files into chunks.
type Reader struct {
	Dialect  Dialect
	Cluster  string
	Timezone string
	Stdin    io.Reader
	// Emit takes each chunk, and owns it from then on. Its error stops the reading.
	Emit func(*model.Chunk) error
	// Warn is told, as "path: cause", of whatever could not be read.
	Warn func(message string)
	// Progress, if set, is written each file's bytes as they are read, before decompression.
	Progress io.Writer
}

const (
	// stdinName is the path that chunks from standard input carry.
	stdinName = "stdin"
	headBytes = 64 << 10 // enough to tell what a file is
	// maxDocumentBytes is some ten times the largest capacity-scheduler.xml in use.
	maxDocumentBytes = 16 << 20
)

// stopped carries an error that ends the reading, as opposed to one that spoils a file.
type stopped struct{ error }

// Read emits the chunks of one file, or of standard input for "-". A file that cannot be read,
// or only in part, gives a warning; the error is Emit's or the context's.
func (r *Reader) Read(ctx context.Context, path string) error {
	if path == "-" {
		return r.readFrom(ctx, r.Stdin, stdinName)
	}
	file, err := os.Open(path)
	if err != nil {
		r.Warn(describe(path, err))
		return nil
	}
	defer file.Close()
	return r.readFrom(ctx, file, path)
}

func (r *Reader) readFrom(ctx context.Context, raw io.Reader, name string) error {
	err := r.read(ctx, raw, name)
	if stop, ok := errors.AsType[stopped](err); ok {
		return stop.error
	}
	if err != nil {
		r.Warn(describe(name, err))
	}
	return nil
}

// atLine is an error whose text begins with a line number.
type atLine struct{ error }

func describe(path string, err error) string {
	if _, ok := errors.AsType[atLine](err); ok {
		return fmt.Sprintf("%s:%v", path, err)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Sprintf("%s: %v", path, err)
}

func (r *Reader) read(ctx context.Context, raw io.Reader, name string) error {
	if r.Progress != nil {
		raw = io.TeeReader(raw, r.Progress)
	}
	text, err := decode(raw)
	if err != nil {
		return err
	}
	head, _ := text.Peek(headBytes) // an error comes again when it is reached
	first := model.Chunk{Cluster: r.Cluster, Timezone: r.Timezone, Path: name, Line: 1}
	emit := func(chunk *model.Chunk) error {
		if err := errors.Join(ctx.Err(), r.Emit(chunk)); err != nil {
			return stopped{err}
		}
		return nil
	}
	if r.Dialect.IsDocument(head) {
		return r.readDocument(text, first, emit)
	}
	log := &chunker{dialect: &r.Dialect, next: first, emit: emit}
	if unbundle := r.Dialect.Unbundler(head); unbundle != nil {
		err = log.readBundle(text, unbundle)
	} else {
		if absolute, err := filepath.Abs(name); err == nil && name != stdinName {
			log.next.Container, log.name = r.Dialect.ContainerLog(absolute)
		}
		err = log.readLog(text)
	}
	if log.split > 0 {
		r.Warn(fmt.Sprintf("%s: a record longer than %d KiB was read in pieces (%d cuts)", name, MaxChunkBytes>>10, log.split))
	}
	if err == nil && log.unfinished && name != stdinName {
		r.Warn(fmt.Sprintf("%s:%d: the last line has no end, so the file may be truncated", name, log.next.Line))
	}
	return err
}

func (r *Reader) readDocument(text *bufio.Reader, chunk model.Chunk, emit func(*model.Chunk) error) error {
	data, err := io.ReadAll(io.LimitReader(text, maxDocumentBytes+1))
	if err != nil {
		return damage(err, int64(bytes.Count(data, []byte{'\n'})), "none of it was used")
	}
	if len(data) > maxDocumentBytes {
		return fmt.Errorf("a configuration file may have at most %d MiB", maxDocumentBytes>>20)
	}
	if data, err = r.Dialect.Sanitize(data); err != nil {
		return atLine{err}
	}
	// Configuration files all open alike, so the whole text identifies one.
	chunk.Document, chunk.Data, chunk.Source = true, data, model.SourceID(data, "", "")
	return emit(&chunk)
}

// damage describes an error met partway through a file.
func damage(err error, lines int64, consequence string) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("truncated after line %d; %s", lines, consequence)
	}
	return fmt.Errorf("unreadable after line %d (%v); %s", lines, err, consequence) //nolint:errorlint // a PathError must not replace the whole message
}
