package model

import "sync"

// A load of a gigabyte would otherwise ask for, clear and collect two of memory.

// MaxChunkBytes bounds a chunk of log.
const MaxChunkBytes = 512 << 10

var spareData, spareEvents sync.Pool

// NewData returns an empty buffer with room for the largest chunk.
func NewData() []byte {
	if data, found := spareData.Get().(*[MaxChunkBytes]byte); found {
		return data[:0]
	}
	return make([]byte, 0, MaxChunkBytes)
}

// ReleaseData lets NewData give a buffer out again. Nothing may still point into it.
func ReleaseData(data []byte) {
	if cap(data) == MaxChunkBytes {
		spareData.Put((*[MaxChunkBytes]byte)(data[:MaxChunkBytes]))
	}
}

// NewEvents returns an empty list that is likely to have room for so many.
func NewEvents(expected int) []Event {
	const few = 100 // they may be held for long, and must not take a large list with them
	if expected > few {
		if events, found := spareEvents.Get().(*[]Event); found {
			return (*events)[:0]
		}
	}
	return make([]Event, 0, expected)
}

// Release lets a batch's memory be used again. The text of its events is in that, so none of it may have been kept.
func (b *Batch) Release() {
	ReleaseData(b.Chunk.Data)
	spareEvents.Put(new(b.Events))
	b.Chunk.Data, b.Events = nil, nil
}
