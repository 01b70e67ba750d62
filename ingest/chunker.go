package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"time"

	"yarnscope/internal/model"
)

// MaxChunkBytes bounds a chunk of log, so that even incompressible text fits Kafka's default 1 MB message.
const MaxChunkBytes = model.MaxChunkBytes

// A chunker cuts one log after another into chunks of whole records.
type chunker struct {
	dialect *Dialect
	emit    func(*model.Chunk) error
	next    model.Chunk // all but the data of the chunk being filled
	name    string      // the log's name within its container
	buffer  []byte

	split      int  // cuts that had to be made inside a record
	unfinished bool // a log with several records ended in the middle of a line
}

func (c *chunker) readLog(text io.Reader) error {
	for {
		n, err := text.Read(c.buffer[len(c.buffer):MaxChunkBytes])
		c.buffer = c.buffer[:len(c.buffer)+n]
		if err != nil {
			return c.finish(err)
		}
		if err := c.sendFull(); err != nil {
			return err
		}
	}
}

func (c *chunker) readBundle(text *bufio.Reader, unbundle func([]byte) model.BundleLine) error {
	for number := int64(1); ; number++ {
		raw, err := text.ReadSlice('\n')
		line := unbundle(raw)
		if line.Opens {
			if err := c.send(len(c.buffer)); err != nil {
				return err
			}
			c.next.Container, c.name, c.next.Offset, c.next.Line, c.next.After = line.Container, line.Name, 0, number, time.Time{}
		}
		c.buffer = append(c.buffer, line.Text...)
		if errors.Is(err, bufio.ErrBufferFull) {
			number-- // the rest of the line follows
		} else if err != nil {
			return c.finish(err)
		}
		if err := c.sendFull(); err != nil {
			return err
		}
	}
}

// finish sends what is left when reading ends with err.
func (c *chunker) finish(err error) error {
	whole := bytes.LastIndexByte(c.buffer, '\n') + 1
	if errors.Is(err, io.EOF) {
		c.unfinished = whole > 0 && whole < len(c.buffer) && c.dialect.StartsRecord(c.buffer[whole:])
		return c.send(len(c.buffer))
	}
	// Half a line could be misread: "max-cpu: 1" may have been "max-cpu: 16".
	if err := c.send(whole); err != nil {
		return err
	}
	return midFileError(err, c.next.Line-1, "what came before was read")
}

func (c *chunker) sendFull() error {
	for len(c.buffer) >= MaxChunkBytes {
		length, whole := cut(c.buffer[:MaxChunkBytes], c.dialect.StartsRecord)
		if !whole {
			c.split++
		}
		if err := c.send(length); err != nil {
			return err
		}
	}
	return nil
}

// send emits the first length bytes of the buffer.
func (c *chunker) send(length int) error {
	if length == 0 {
		return nil
	}
	if c.next.Offset == 0 {
		c.next.Source = model.SourceID(model.FirstLine(c.buffer[:length]), c.next.Container, c.name)
	}
	chunk := c.next
	if length < MaxChunkBytes/2 { // a short log must not keep a whole buffer alive
		chunk.Data = bytes.Clone(c.buffer[:length])
		c.buffer = append(c.buffer[:0], c.buffer[length:]...)
	} else {
		chunk.Data, c.buffer = c.buffer[:length], append(model.NewData(), c.buffer[length:]...)
	}
	c.next.Offset, c.next.After = c.next.Offset+int64(length), c.dialect.timeAfter(&chunk)
	c.next.Line += int64(bytes.Count(chunk.Data, []byte{'\n'}))
	return c.emit(&chunk)
}

// cut returns how much of a full buffer to send: all before its last record, which may go on.
// If it holds no second record it is cut after its last line, or failing that at its end;
// whole is then false if that divides a record.
func cut(data []byte, startsRecord func([]byte) bool) (length int, whole bool) {
	lines := bytes.LastIndexByte(data, '\n') + 1
	if lines == 0 {
		return len(data), false
	}
	if start := lastRecord(data[:lines], startsRecord); start > 0 {
		return start, true
	}
	if startsRecord(data[lines:]) { // the next record's first line is the long one
		return lines, true
	}
	return lines, !startsRecord(model.FirstLine(data))
}

// lastRecord returns where the last record of data starts, or 0 if no line starts one.
func lastRecord(data []byte, startsRecord func([]byte) bool) int {
	for end := len(data); end > 0; {
		start := bytes.LastIndexByte(data[:end-1], '\n') + 1
		if startsRecord(data[start:end]) {
			return start
		}
		end = start
	}
	return 0
}
