package store

import (
	"fmt"
	"strings"
	"time"

	"github.com/ClickHouse/ch-go/proto"
)

// An encoder adds a column's values to its form on the wire.
type encoder struct {
	input proto.Column
	add   func(values any)
}

func encoderOf[T any](input proto.Column, add func([]T)) encoder {
	return encoder{input, func(values any) { add(values.([]T)) }}
}

func plainEncoder[T any](input proto.ColumnOf[T]) encoder { return encoderOf(input, input.AppendArr) }

func encoderFor(c column) encoder {
	moments := new(proto.ColDateTime64).WithPrecision(proto.PrecisionMilli).WithLocation(time.UTC)
	switch values := c.values(nil).(type) {
	case []string:
		if c.isVaried {
			return plainEncoder(new(proto.ColStr))
		}
		words := newDictionary()
		return encoderOf(words, words.add)
	case []bool:
		return plainEncoder(new(proto.ColBool))
	case []uint32:
		return plainEncoder(new(proto.ColUInt32))
	case []uint64:
		return plainEncoder(new(proto.ColUInt64))
	case []int64:
		return plainEncoder(new(proto.ColInt64))
	case []time.Time:
		return plainEncoder(moments)
	case []*time.Time:
		return nullableEncoder(moments)
	case []*int64:
		return nullableEncoder(new(proto.ColInt64))
	case []map[string]string:
		return plainEncoder(proto.NewMap(new(proto.ColStr), new(proto.ColStr)))
	default:
		panic(fmt.Sprintf("no encoder for %T", values))
	}
}

func nullableEncoder[T any](known proto.ColumnOf[T]) encoder {
	input := proto.NewColNullable(known)
	var plain []T
	return encoderOf(input, func(values []*T) {
		plain = plain[:0]
		for _, value := range values {
			if value == nil {
				input.Nulls, plain = append(input.Nulls, 1), append(plain, *new(T))
			} else {
				input.Nulls, plain = append(input.Nulls, 0), append(plain, *value)
			}
		}
		known.AppendArr(plain)
	})
}

// A dictionary is a LowCardinality(String). Unlike ch-go's, it keeps each word once, and none of the text that it was cut from.
type dictionary struct {
	proto.ColLowCardinalityRaw
	words *proto.ColStr
	keys  map[string]uint32
}

func newDictionary() *dictionary {
	d := &dictionary{words: new(proto.ColStr), keys: map[string]uint32{}}
	d.Index, d.Key = d.words, proto.KeyUInt32
	d.Reset()
	return d
}

// Reset leaves the empty word, whose key is zero.
func (d *dictionary) Reset() {
	d.ColLowCardinalityRaw.Reset()
	clear(d.keys)
	d.words.Append("")
}

func (d *dictionary) add(words []string) {
	var last string
	var key uint32
	for _, word := range words {
		if word == "" {
			d.Keys32 = append(d.Keys32, 0)
			continue
		}
		if word != last {
			if last, key = word, d.keys[word]; key == 0 {
				key = uint32(d.words.Rows())
				d.keys[strings.Clone(word)] = key
				d.words.Append(word)
			}
		}
		d.Keys32 = append(d.Keys32, key)
	}
}
