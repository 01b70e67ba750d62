package engine

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yarnscope/internal/testing/testkit"

	"github.com/ClickHouse/clickhouse-go/v2"
)

func TestMain(m *testing.M) {
	RunIfChild()
	if os.Getenv("ENGINE_TEST_CLIENT") != "" { // a client that holds a scratch engine until it is killed
		lease, err := Scratch(context.Background())
		if err != nil {
			panic(err)
		}
		fmt.Println(lease.folder)
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = lease.Close()
		return
	}
	os.Exit(m.Run())
}

func mustAttach(t *testing.T, dir string) *Lease {
	t.Helper()
	lease, err := Attach(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return lease
}

func execAs(ctx context.Context, lease *Lease, user, password, query string) error {
	conn, err := clickhouse.Open(&clickhouse.Options{
		Addr: []string{"embedded"}, Auth: clickhouse.Auth{Username: user, Password: password},
		DialContext: func(ctx context.Context, _ string) (net.Conn, error) { return lease.Dial(ctx) },
	})
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec(ctx, query), conn.Close())
}

func awaitExit(t *testing.T, dir string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); testkit.EnginePID(dir) != 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the engine is still running")
		}
	}
}

func TestCommandsShareOneEngineUntilTheLastIsGone(t *testing.T) {
	dir := t.TempDir()
	first := mustAttach(t, dir)
	pid := testkit.EnginePID(dir)
	second := mustAttach(t, dir)
	if err := errors.Join(first.Close(), execAs(t.Context(), second, User, second.Password, "SELECT 1")); err != nil || testkit.EnginePID(dir) != pid {
		t.Fatalf("the second client lost the engine: %v", err)
	}
	if err := second.Close(); err != nil {
		t.Fatal(err)
	}
	awaitExit(t, dir)
}

func TestAClientTakesOverFromAKilledEngine(t *testing.T) {
	dir := t.TempDir()
	lease := mustAttach(t, dir)
	defer lease.Close()
	run := func(query string) {
		t.Helper()
		if err := execAs(t.Context(), lease, User, lease.Password, query); err != nil {
			t.Fatal(err)
		}
	}
	run("CREATE DATABASE d")
	run("CREATE TABLE d.t ENGINE = MergeTree ORDER BY n AS SELECT 7 AS n")
	if err := testkit.KillEngine(dir); err != nil {
		t.Fatal(err)
	}
	for held := true; held; time.Sleep(10 * time.Millisecond) {
		held, _ = lease.folder.held(engineLock)
	}
	run("SELECT throwIf(sum(n) != 7) FROM d.t")
}

func TestKillingTheClientLeavesNothingBehind(t *testing.T) {
	client := exec.CommandContext(t.Context(), os.Args[0])
	client.Env = append(os.Environ(), "ENGINE_TEST_CLIENT=1")
	stdout, _ := client.StdoutPipe()
	if _, err := client.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	dir, err := bufio.NewReader(stdout).ReadString('\n')
	if dir = strings.TrimSpace(dir); err != nil || testkit.EnginePID(dir) == 0 {
		t.Fatalf("no engine in %q: %v", dir, err)
	}
	_ = client.Process.Kill()
	_ = client.Wait()
	awaitExit(t, dir)
	if _, err := os.Stat(dir); err == nil {
		t.Errorf("%s was left behind", dir)
	}
}

// Unless the engine is started just so, any of these aborts it. Run this before changing the library's version.
func TestFailedLoginsAreRefusedAndSurvived(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	lease := mustAttach(t, dir)
	defer lease.Close()
	pid := testkit.EnginePID(dir)
	for _, user := range []string{User, "default", "nobody"} {
		if execAs(t.Context(), lease, user, "", "SELECT 1") == nil {
			t.Errorf("%s logged in with no password", user)
		}
	}
	conn, err := lease.Dial(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	_, _ = conn.Write([]byte("not ClickHouse's protocol\n"))
	_, _ = io.Copy(io.Discard, conn)
	_ = conn.Close()
	if err := execAs(t.Context(), lease, User, lease.Password, "SELECT 1"); err != nil || testkit.EnginePID(dir) != pid {
		t.Errorf("the engine did not survive: %v", err)
	}
	if info, _ := os.Stat(dir); info.Mode().Perm() != 0o700 {
		t.Errorf("the folder's mode is %v", info.Mode())
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "rm.log"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Attach(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "is not a yarnscope store") {
		t.Errorf("a folder of logs: got %v", err)
	}
	t.Setenv("YARNSCOPE_LIBCHDB", filepath.Join(dir, "missing.so"))
	if _, err := Scratch(t.Context()); !errors.Is(err, errNoLibrary) {
		t.Errorf("no library: got %v", err)
	}
	t.Setenv("YARNSCOPE_LIBCHDB", filepath.Join(dir, "rm.log"))
	if _, err := Scratch(t.Context()); err == nil || !strings.Contains(err.Error(), "load "+dir) {
		t.Errorf("a damaged library: got %v", err)
	}
}

func TestTheFetchScriptPinsTheSameVersion(t *testing.T) {
	if script, err := os.ReadFile("../../scripts/engine.sh"); err != nil || !strings.Contains(string(script), "version="+libraryVersion+"\n") {
		t.Errorf("scripts/engine.sh does not fetch %s: %v", libraryVersion, err)
	}
}
