package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// A folder holds one store. Three file locks, which the kernel drops however a process ends,
// coordinate the commands that share it.
type folder string

const (
	clientsLock  = "clients.lock" // shared by clients; the engine stops once it gets it exclusively
	engineLock   = "engine.lock"  // held by the engine for as long as it lives
	startLock    = "start.lock"   // held by the client that is looking for, or starting, the engine
	addressFile  = "address"
	passwordFile = "password"
	logFile      = "engine.log"
)

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// prepare creates the folder, or checks that an existing one is a store and closes it to other users.
func (f folder) prepare() error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(f))
	if err != nil {
		return err
	}
	if _, err := os.Stat(f.path(clientsLock)); err != nil {
		for _, entry := range entries {
			if entry.Name() != "lost+found" {
				return fmt.Errorf("%s holds other files and is not a yarnscope store", f)
			}
		}
	}
	return os.Chmod(string(f), 0o700)
}

// password returns the store's password, generating it on first use. The caller holds startLock.
func (f folder) password() (string, error) {
	saved, err := os.ReadFile(f.path(passwordFile))
	if len(saved) > 0 || (err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return string(saved), err
	}
	password := rand.Text()
	return password, os.WriteFile(f.path(passwordFile), []byte(password), 0o600)
}

// tryLock takes a lock without waiting. It returns nil if another process is in the way.
func (f folder) tryLock(name string, how int) (*os.File, error) {
	file, err := os.OpenFile(f.path(name), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB); err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, nil
	}
	return nil, fmt.Errorf("lock %s: %w", f.path(name), err)
}

// lock waits for a lock. Closing the file releases it.
func (f folder) lock(ctx context.Context, name string, how int) (*os.File, error) {
	for {
		if file, err := f.tryLock(name, how); file != nil || err != nil {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for %s: %w", f.path(name), context.Cause(ctx))
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// held reports whether another process has the lock in any mode.
func (f folder) held(name string) (bool, error) {
	file, err := f.tryLock(name, syscall.LOCK_EX)
	if file == nil {
		return err == nil, err
	}
	return false, file.Close()
}
