// Package testkit holds what the tests of several packages need.
package testkit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Must ends a test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns a file's text.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// Write writes a file, and any folders above it, and returns its path.
func Write[T string | []byte](t testing.TB, path string, content T) string {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// JSON returns a value as that, to compare.
func JSON(t testing.TB, value any) string {
	t.Helper()
	text, err := json.MarshalIndent(value, "", " ")
	Must(t, err)
	return string(text)
}

// Root returns the top of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for Must(t, err); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Lacks skips a test for want of something, except in CI, where it fails.
func Lacks(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI lacks "+format, args...)
	}
	t.Skipf("this machine lacks "+format, args...)
}

// EnginePID finds the engine that works in a store's folder, or returns 0.
func EnginePID(dir string) int {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.TrimSuffix(target, " (deleted)") == dir {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			return pid
		}
	}
	return 0
}

// KillEngine sends SIGKILL to the engine that works in a store's folder.
func KillEngine(dir string) error {
	pid := EnginePID(dir)
	if pid == 0 { // to kill(2), 0 is the test's whole process group
		return fmt.Errorf("no engine runs in %s", dir)
	}
	return syscall.Kill(pid, syscall.SIGKILL)
}

// Shared returns a path in the folder of real logs beside the checkout. They cannot be committed,
// so without them the test is skipped, in CI too.
func Shared(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(Root(t), "..", "shared", path)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the real logs are not beside this checkout: %v", err)
	}
	return path
}

// FreePort picks from below the range that the kernel gives to clients, so it stays free across a restart.
func FreePort(t testing.TB) int {
	for {
		port := 10000 + rand.IntN(10000)
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			Must(t, listener.Close())
			return port
		}
	}
}
