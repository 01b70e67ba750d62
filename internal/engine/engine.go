// Package engine runs ClickHouse's own library, libchdb, in a child process that listens on loopback.
//
// Commands on one folder share its engine. It stops when the last of them is gone, however they end.
package engine

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// User is the account that clients log in with.
const User = "yarnscope"

// startTimeout covers loading a 566 MB library from a slow disk, and a dying engine finishing a merge.
const startTimeout = 2 * time.Minute

// ErrNotStarted means that the engine ended before it listened, as when its disk is full or it was killed.
var ErrNotStarted = errors.New("the engine did not start")

// A Lease keeps a folder's engine running until it is closed.
type Lease struct {
	Password string

	folder  folder
	scratch bool
	hold    *os.File
}

// Attach joins the engine of a store folder, creating the folder and starting the engine as needed.
func Attach(ctx context.Context, dir string) (*Lease, error) {
	return attach(ctx, &Lease{folder: folder(dir)})
}

// Scratch starts an engine on a temporary folder that is deleted when the engine stops.
func Scratch(ctx context.Context) (*Lease, error) {
	dir, err := os.MkdirTemp("", "yarnscope-")
	if err != nil {
		return nil, fmt.Errorf("create a scratch store: %w", err)
	}
	lease, err := attach(ctx, &Lease{folder: folder(dir), scratch: true})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return lease, nil
}

func attach(ctx context.Context, lease *Lease) (*Lease, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := lease.folder.prepare(); err != nil {
		return nil, fmt.Errorf("open the store: %w", err)
	}
	var err error
	// A stopping engine holds this lock exclusively, so getting it also waits that one out.
	if lease.hold, err = lease.folder.lock(ctx, clientsLock, syscall.LOCK_SH); err != nil {
		return nil, err
	}
	if _, err = lease.Address(ctx); err != nil {
		return nil, errors.Join(err, lease.Close())
	}
	return lease, nil
}

// Address returns the engine's host:port, starting the engine again if it has died.
func (l *Lease) Address(ctx context.Context) (string, error) {
	turn, err := l.folder.lock(ctx, startLock, syscall.LOCK_EX)
	if err != nil {
		return "", err
	}
	defer turn.Close()
	if l.Password == "" {
		if l.Password, err = l.folder.password(); err != nil {
			return "", fmt.Errorf("read the store's password: %w", err)
		}
	}
	for {
		running, err := l.folder.held(engineLock)
		if err != nil {
			return "", err
		}
		if !running {
			return l.start(ctx)
		}
		// The address is missing while an engine whose starter was killed is still coming up.
		if address, err := os.ReadFile(l.folder.path(addressFile)); err == nil && len(address) > 0 {
			return string(address), nil
		}
		select {
		case <-ctx.Done():
			return "", fmt.Errorf("wait for the engine of %s: %w", l.folder, context.Cause(ctx))
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Dial connects to the engine.
func (l *Lease) Dial(ctx context.Context) (net.Conn, error) {
	address, err := l.Address(ctx)
	if err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// start runs this program again as the engine, and waits for its address.
func (l *Lease) start(ctx context.Context) (string, error) {
	library, err := findLibrary()
	if err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if err := writeConfiguration(l.folder, l.Password); err != nil {
		return "", fmt.Errorf("configure the engine: %w", err)
	}
	// The child inherits the lock, so there is no moment at which it runs without holding it.
	alive, err := l.folder.lock(ctx, engineLock, syscall.LOCK_EX)
	if err != nil {
		return "", err
	}
	defer alive.Close()
	log, err := os.OpenFile(l.folder.path(logFile), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	defer log.Close()
	report, reporter, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer report.Close()

	child := exec.Command(self, childCommand, library, fmt.Sprint(l.scratch)) //nolint:noctx // it outlives ctx
	child.Dir = string(l.folder)
	child.Env = append(os.Environ(), "GOGC=off") // its Go code only starts ClickHouse
	child.Stderr = log
	child.ExtraFiles = []*os.File{reporter, alive}
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of the terminal's Ctrl-C
	err = child.Start()
	_ = reporter.Close()
	if err != nil {
		return "", fmt.Errorf("start the engine: %w", err)
	}
	go func() { _ = child.Wait() }() // a failure shows as a missing address

	defer context.AfterFunc(ctx, func() { _ = report.SetReadDeadline(time.Now()) })()
	address, err := bufio.NewReader(report).ReadString('\n')
	if err != nil {
		_ = child.Process.Kill()
		if ctx.Err() != nil {
			return "", fmt.Errorf("start the engine: %w", context.Cause(ctx))
		}
		said, _ := os.ReadFile(l.folder.path(logFile))
		return "", fmt.Errorf("%w on %s: %.600s", ErrNotStarted, l.folder, strings.TrimSpace(string(said)))
	}
	return strings.TrimSpace(address), nil
}

// Close gives up the lease. The last client waits until the engine has stopped.
func (l *Lease) Close() error {
	if err := l.hold.Close(); err != nil {
		return err
	}
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		// An error means that the engine has deleted its scratch folder.
		if running, _ := l.folder.held(engineLock); !running || l.shared() {
			break
		}
	}
	if l.scratch {
		return os.RemoveAll(string(l.folder))
	}
	return nil
}

// shared reports whether other clients keep the engine running: the lock is held, and not by the engine.
func (l *Lease) shared() bool {
	if held, _ := l.folder.held(clientsLock); !held {
		return false
	}
	file, _ := l.folder.tryLock(clientsLock, syscall.LOCK_SH)
	return file != nil && file.Close() == nil
}
