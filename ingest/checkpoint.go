package ingest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"yarnscope/internal/atomicfile"
)

// checkpointFormat is the version of checkpoint.json. docs/formats.md describes it.
const checkpointFormat = 1

// A position says how much of a log has been sent. It names no inode: it holds for any file with
// these bytes, so it follows a rename or a copy and is not misled when an inode is used again.
type position struct {
	Path   string `json:"path"` // for people
	Source uint64 `json:"source,string"`
	// Whole marks a file that is sent all at once. Source then stands for one version of it.
	Whole bool `json:"whole,omitempty"`
	// Offset and Line are those of the last record, which is sent again if it grows.
	Offset int64 `json:"offset"`
	Line   int64 `json:"line"`
	Sent   int64 `json:"sent"`
	// Prefix is the CRC-32 of all before Offset; Window, of the bytes from just before Offset to Sent.
	Prefix uint32 `json:"prefix_crc"`
	Window uint32 `json:"window_crc"`
}

type checkpoint struct {
	Format int `json:"format"`
	// Since is how old a rotated file may be and still hold lines that were written to a followed one.
	Since time.Time  `json:"since"`
	Files []position `json:"files"`
}

// A stateFolder holds one agent's checkpoint.
type stateFolder struct {
	dir  string
	lock *os.File
}

func openStateFolder(dir string) (*stateFolder, checkpoint, error) {
	var saved checkpoint
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, saved, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, saved, err
	}
	s := &stateFolder{dir, lock}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		err = fmt.Errorf("another agent is using %s", dir)
	} else {
		saved, err = s.read()
	}
	if err != nil {
		return nil, saved, errors.Join(err, lock.Close())
	}
	return s, saved, nil
}

func (s *stateFolder) path() string { return filepath.Join(s.dir, "checkpoint.json") }

func (s *stateFolder) read() (saved checkpoint, err error) {
	text, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err != nil {
		return saved, err
	}
	err = json.Unmarshal(text, &saved)
	switch {
	case saved.Format > checkpointFormat:
		return saved, fmt.Errorf("%s has format %d, from a newer yarnscope; this one reads up to format %d", s.path(), saved.Format, checkpointFormat)
	case err != nil || saved.Format < 1:
		return saved, fmt.Errorf("%s is damaged; delete it to send all files again, which doubles nothing", s.path())
	}
	return saved, nil
}

func (s *stateFolder) write(next checkpoint) error {
	text, err := json.MarshalIndent(next, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(), text, 0o600)
}
