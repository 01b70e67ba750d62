// Package ingest moves bytes: it finds files, unpacks them and cuts them into chunks.
// It knows nothing of YARN's wording; a Dialect tells it the little it needs.
package ingest

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"yarnscope/internal/model"
)

// A Dialect recognises the structure of the input.
type Dialect struct {
	// StartsRecord reports whether a line begins a record.
	StartsRecord func(line []byte) bool
	// LastTime, if set, returns the After of the chunk that follows one.
	LastTime func(chunk *model.Chunk) time.Time
	// IsDocument reports whether a file that begins so must be read whole.
	IsDocument func(head []byte) bool
	// Sanitize returns a document without what must not leave the host. Its errors begin with a line number.
	Sanitize func(document []byte) ([]byte, error)
	// Resolve, if set, settles what documents take from each other. It may add those that they include.
	// What it lists in a document's Problems it also tells warn.
	Resolve func(documents []model.Document, include model.Includer, warn func(message string)) []model.Document
	// IsLog reports whether a file that begins so is a log, and not a script or some other text.
	IsLog func(head []byte) bool
	// IsWorkerFolder reports whether a folder's name is that of a container other than an AM.
	IsWorkerFolder func(name string) bool
	// ContainerLog returns the container and log name that a path gives, if any.
	ContainerLog func(path string) (container, name string)
	// Unbundler returns a splitter if a file that begins so holds several logs, else nil.
	Unbundler func(head []byte) func(line []byte) model.BundleLine
}

func (d *Dialect) timeAfter(chunk *model.Chunk) (last time.Time) {
	if d.LastTime != nil {
		last = d.LastTime(chunk)
	}
	return last
}

// A Reader turns files into chunks.
type Reader struct {
	Dialect Dialect
	Cluster string
	// Timezone applies to the files that none of Zones matches.
	Timezone string
	Zones    []ZoneRule
	// Given are the paths that the user named. A document may include only what is under their folders, or its own.
	Given []string
	Stdin io.Reader
	// Emit takes each chunk, and owns it from then on. Its error stops the reading.
	Emit func(*model.Chunk) error
	// Warn, if set, is told, as "path: cause", of whatever could not be read.
	Warn func(message string)
	// OnProblem, if set, is told the same, with the path and the kind of problem.
	OnProblem func(model.Problem)
	// Progress, if set, is written each file's bytes as they are read, before decompression.
	Progress io.Writer

	following bool // for the agent, which must not ship whatever an archive or a paste happens to hold
}

const (
	// stdinName is the path that chunks from standard input carry.
	stdinName = "stdin"
	headBytes = 64 << 10 // enough to tell what a file is
)

// A readState is one call of Read.
type readState struct {
	*Reader
	ctx       context.Context
	held      []model.Document
	heldBytes int
}

// fatalError carries an error that ends the reading, as opposed to one that spoils a file.
type fatalError struct{ error }

// Read emits the chunks of files, or of standard input for "-": the logs, then the documents.
// A file that cannot be read, or only in part, gives a warning; the error is Emit's or the context's.
func (r *Reader) Read(ctx context.Context, paths ...string) error {
	all := &readState{Reader: r, ctx: ctx}
	for _, path := range paths {
		if err := all.readPath(path); err != nil {
			return all.finish(err)
		}
	}
	return all.finish(nil)
}

func (r *Reader) readFrom(ctx context.Context, raw io.Reader, name string) error {
	one := &readState{Reader: r, ctx: ctx}
	return one.finish(one.readFile(raw, nil, name))
}

func (r *readState) finish(err error) error {
	if err == nil {
		err = r.release()
	}
	if stop, ok := errors.AsType[fatalError](err); ok {
		return stop.error
	}
	return err
}

func (r *readState) readPath(path string) error {
	if path == "-" {
		return r.readFile(r.Stdin, nil, stdinName)
	}
	file, err := os.Open(path)
	if err != nil {
		return r.report(path, err)
	}
	defer file.Close()
	var random *io.SectionReader
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		random = io.NewSectionReader(file, 0, info.Size())
	}
	return r.readFile(file, random, path)
}

func (r *readState) readFile(raw io.Reader, random *io.SectionReader, name string) error {
	if r.Progress != nil {
		raw = io.TeeReader(raw, r.Progress)
	}
	u := &unpacker{readState: r}
	counted := readerFunc(func(data []byte) (int, error) {
		n, err := raw.Read(data)
		u.packed += int64(n)
		return n, err
	})
	err := u.unpack(counted, random, member{name: name})
	return r.report(name, cmp.Or(u.exceeded, err))
}

// report turns an error that spoils one file into a warning, and returns one that ends the reading.
func (r *readState) report(name string, err error) error {
	if _, ok := errors.AsType[fatalError](err); ok {
		return err
	}
	if err := r.ctx.Err(); err != nil {
		return fatalError{err}
	}
	if err != nil {
		r.warn(problemOf(name, err))
	}
	return nil
}

func (r *Reader) warn(problem model.Problem) {
	if r.Warn != nil {
		r.Warn(problem.Message)
	}
	if r.OnProblem != nil {
		r.OnProblem(problem)
	}
}

// atLine is an error whose text begins with a line number.
type atLine struct{ error }

func (e atLine) Unwrap() error { return e.error }

func problemOf(path string, err error) model.Problem {
	return model.Problem{Path: path, Kind: model.KindOf(err), Message: describe(path, err)}
}

func describe(path string, err error) string {
	if _, ok := errors.AsType[atLine](err); ok {
		return fmt.Sprintf("%s:%v", path, err)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Sprintf("%s: %v", path, err)
}

func (r *readState) firstChunk(name string) model.Chunk {
	return model.Chunk{Cluster: r.Cluster, Timezone: r.zoneOf(name), Path: name, Line: 1}
}

func (r *readState) emit(chunk *model.Chunk) error {
	if err := errors.Join(r.ctx.Err(), r.Emit(chunk)); err != nil {
		return fatalError{err}
	}
	return nil
}

func (r *readState) readText(raw *bufio.Reader, m member) error {
	text, err := openText(raw)
	if err != nil {
		return err
	}
	if head, _ := text.Peek(headBytes); !r.Dialect.IsDocument(head) {
		return r.readLog(text, m.name)
	}
	data, err := readDocument(text)
	if err != nil {
		return err
	}
	return r.hold(data, m)
}

func (r *readState) readLog(text *bufio.Reader, name string) (err error) {
	head, _ := text.Peek(headBytes) // an error comes again when it is reached
	log := &chunker{dialect: &r.Dialect, next: r.firstChunk(name), emit: r.emit, buffer: model.NewData()}
	defer func() { model.ReleaseData(log.buffer) }()
	if unbundle := r.Dialect.Unbundler(head); unbundle != nil {
		err = log.readBundle(text, unbundle)
	} else {
		if absolute, err := filepath.Abs(name); err == nil && name != stdinName {
			log.next.Container, log.name = r.Dialect.ContainerLog(absolute)
		}
		err = log.readLog(text)
	}
	if log.split > 0 {
		r.warn(problemOf(name, fmt.Errorf("a record longer than %d KiB was read in pieces (%d cuts)", MaxChunkBytes>>10, log.split)))
	}
	if err == nil && log.unfinished && name != stdinName {
		r.warn(problemOf(name, atLine{fmt.Errorf("%d: the last line has no end, so the file may be truncated", log.next.Line)}))
	}
	return err
}

// midFileError describes an error met partway through a file.
func midFileError(err error, lines int64, consequence string) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("truncated after line %d; %s", lines, consequence)
	}
	//nolint:errorlint // a PathError must not replace the whole message
	return model.WithKind(model.KindOf(err), fmt.Errorf("unreadable after line %d (%v); %s", lines, err, consequence))
}
