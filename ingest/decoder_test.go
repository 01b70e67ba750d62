package ingest_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"yarnscope/ingest"
	"yarnscope/internal/model"
	"yarnscope/internal/pipeline"
)

func newDecoder(t *testing.T) *ingest.Decoder {
	t.Helper()
	dialect, err := pipeline.NewDialect()
	if err != nil {
		t.Fatal(err)
	}
	return &ingest.Decoder{Dialect: dialect, Cluster: "given", Timezone: "UTC"}
}

func TestTheAgentsMessagesComeBackWhole(t *testing.T) {
	at := time.Date(2025, 1, 2, 3, 4, 5, 0, time.UTC)
	for _, want := range []*model.Chunk{
		{Cluster: "c", Source: 1<<64 - 1, Path: "a\nb", Container: "x", Timezone: "Asia/Tokyo", Offset: 1 << 40, Line: 7, Data: randomLog(1, 1000)},
		{Cluster: "c", Source: 2, Document: true, Modified: at, Data: []byte("<a/>")},
		{Cluster: "c", Source: 3, CaughtUp: at, Agent: "host"},
	} {
		if got, err := newDecoder(t).Decode(ingest.Encode(want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
}

func TestOtherShippers(t *testing.T) {
	d := newDecoder(t)
	check := func(message, want string) {
		t.Helper()
		chunk, err := d.Decode(nil, []byte(message))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s %s %d %t %q", chunk.Cluster, chunk.Path, chunk.Offset, chunk.Unplaced, chunk.Data); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	check("INFO a: plain", `given kafka 0 true "INFO a: plain\n"`)
	check("\tat a.B", `given kafka 0 true "INFO a: plain\n\tat a.B\n"`)
	check(`{"message":"INFO a: x","log":{"offset":50,"file":{"path":"/rm.log"}},"host":{"name":"h"},"fields":{"cluster":"prod"}}`, `prod /rm.log 50 false "INFO a: x\n"`)
	check(`{"message":"more","log":{"offset":60,"file":{"path":"/rm.log"}},"host":{"name":"h"},"fields":{"cluster":"prod"}}`, `prod /rm.log 50 false "INFO a: x\nmore\n"`)
	check(`{"@timestamp":1.5,"log":"INFO a: fluent\n","path":"/f.log"}`, `given /f.log 0 true "INFO a: fluent\n"`)
	check(`{"message":"INFO a: vector","file":"/v.log","host":"h","source_type":"file"}`, `given /v.log 0 true "INFO a: vector\n"`)
}

func TestUnreadableMessagesSayWhy(t *testing.T) {
	_, good := ingest.Encode(&model.Chunk{Cluster: "c", Data: []byte("text\n")})
	for want, message := range map[string][]byte{
		"from a newer agent":         []byte(`{"yarnscope":2,"source":{}}` + "\n"),
		"damaged header":             good[:20],
		"damaged or missing records": good[:len(good)-2],
		"lacks a valid":              []byte(`{"yarnscope":1}`),
		"unknown kind":               bytes.Replace(good, []byte("records"), []byte("other"), 1),
		"binary data":                {0, 1, 2, 3},
		"an empty message":           nil,
		"not valid JSON":             []byte(`{"message":`),
		"has no text":                []byte(`{"a":1}`),
	} {
		if _, err := newDecoder(t).Decode(nil, message); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", message, err, want)
		}
	}
}
