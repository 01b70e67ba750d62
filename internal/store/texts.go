package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"yarnscope/internal/model"
)

// Text is half of what a log gives to store, and an analysis cites a few lines. So a scratch store that nobody
// will query can leave the text of an RM's records in their file, and hold a pointer in its place.

const (
	// leastLeft bytes of a log keep their text, so that few files are held open.
	leastLeft = 4 << 20
	// A pointer is this mark, with which no text begins, and then where in its record the text starts and ends.
	pointerMark  = 0
	pointerBytes = 5
)

// leftTexts are the files in which texts were left. They are held open, as a log may be renamed at any time.
type leftTexts struct {
	mu    sync.Mutex
	files map[uint64]*os.File // by source; nil for one whose file is not just its text
}

// leave puts pointers in place of the texts that can be read again.
func (t *leftTexts) leave(batch *model.Batch) {
	chunk := batch.Chunk
	if chunk.Offset < leastLeft || !t.hold(chunk) {
		return
	}
	pointers := map[[2]int]string{}
	for i := range batch.Events {
		e := &batch.Events[i]
		record := chunk.Data[e.Offset-chunk.Offset:][:e.Length]
		start, end := len(record)-len(e.Text), len(record)
		if e.Origin != model.OriginRM || e.Unfinished > 0 || start < 0 || end > math.MaxUint16 || string(record[start:]) != e.Text {
			continue
		}
		place := [2]int{start, end}
		if e.Text = pointers[place]; e.Text == "" {
			e.Text = string(binary.BigEndian.AppendUint32([]byte{pointerMark}, uint32(start<<16|end)))
			pointers[place] = e.Text
		}
	}
}

// hold opens a chunk's file, and reports whether the source stands in it as it is: neither packed nor in another encoding.
func (t *leftTexts) hold(chunk *model.Chunk) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	file, tried := t.files[chunk.Source]
	if !tried {
		if file = openHolding(chunk); t.files == nil {
			t.files = map[uint64]*os.File{}
		}
		t.files[chunk.Source] = file
	}
	return file != nil
}

func openHolding(chunk *model.Chunk) *os.File {
	if info, err := os.Stat(chunk.Path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(chunk.Path)
	if err != nil {
		return nil
	}
	there := make([]byte, len(chunk.Data))
	if _, err := file.ReadAt(there, chunk.Offset); err != nil || !bytes.Equal(there, chunk.Data) {
		_ = file.Close()
		return nil
	}
	return file
}

// text returns that of a record, given what is stored for it.
func (t *leftTexts) text(source uint64, offset int64, hash uint64, stored string) (string, error) {
	t.mu.Lock()
	file := t.files[source]
	t.mu.Unlock()
	if file == nil || len(stored) != pointerBytes || stored[0] != pointerMark {
		return stored, nil
	}
	place := binary.BigEndian.Uint32([]byte(stored[1:]))
	start, end := int(place>>16), int(place&math.MaxUint16)
	record := make([]byte, end+len("\r\n"))
	read, err := file.ReadAt(record, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if read < end || model.LineHash(model.FirstLine(record[:read])) != hash {
		return "", fmt.Errorf("%s was overwritten or cut short while it was read; try again, or give a copy", file.Name())
	}
	return string(record[start:end]), nil
}

func (t *leftTexts) close() {
	for _, file := range t.files {
		if file != nil {
			_ = file.Close() // it was only read
		}
	}
}
