package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var lineTime = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`)

// replay copies a recording, with its times moved so that its RM's log ends at a given moment.
func replay(recording, folder string, end time.Time) error {
	rm, err := readPlain(filepath.Join(recording, "rm.log.gz"))
	times := lineTime.FindAll(rm, -1)
	if len(times) == 0 {
		return fmt.Errorf("%s has no RM log: %w", recording, err)
	}
	shift := end.Sub(timeOf(times[len(times)-1])).Truncate(time.Second)
	return filepath.WalkDir(recording, func(path string, entry fs.DirEntry, err error) error {
		target := filepath.Join(folder, strings.TrimSuffix(strings.TrimPrefix(path, recording), ".gz"))
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.Mkdir(target, 0o700)
		}
		text, err := readPlain(path)
		if err != nil {
			return err
		}
		return os.WriteFile(target, lineTime.ReplaceAllFunc(text, func(old []byte) []byte {
			return timeOf(old).Add(shift).AppendFormat(nil, time.DateTime)
		}), 0o600)
	})
}

func timeOf(match []byte) time.Time {
	t, _ := time.Parse(time.DateTime, string(match)) // the RM wrote it
	return t
}

func readPlain(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || !strings.HasSuffix(path, ".gz") {
		return data, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(reader)
}
