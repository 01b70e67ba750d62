package engine

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

const (
	childCommand = "internal-engine"
	reportFD     = 3 // where the child writes its address
	// stopTimeout bounds a clean stop, which waits for queries that a killed client left running.
	// Acknowledged rows survive an unclean one.
	stopTimeout = 3 * time.Second
)

// RunIfChild becomes the engine, and never returns, if this process was started as one.
// Every program that opens an embedded store, tests included, calls it first.
func RunIfChild() {
	if len(os.Args) != 4 || os.Args[1] != childCommand {
		return
	}
	if err := serve(os.Args[2], os.Args[3] == "true"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

// serve runs clickhouse-local on the working directory until the last client is gone.
func serve(library string, scratch bool) error {
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE) // they would stop it uncleanly
	syscall.Umask(0o077)
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	store := folder(dir)

	// ClickHouse reads its last query file from this pipe, and so runs until it is closed.
	queries, stop, err := os.Pipe()
	if err != nil {
		return err
	}
	go stopWhenAlone(store, scratch, stop)

	// Unless ClickHouse believes it is interactive, one wrong password or junk on its port aborts it.
	terminal, keyboard, err := pty.Open()
	if err != nil {
		return fmt.Errorf("open a pseudo-terminal: %w", err)
	}
	if err := unix.Dup2(int(keyboard.Fd()), 0); err != nil {
		return err
	}
	ports, portWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	boot := fmt.Sprintf("SYSTEM START LISTEN TCP;\n"+
		"SELECT getServerPort('tcp_port') INTO OUTFILE '/dev/fd/%d' APPEND FORMAT TSV;\n", portWriter.Fd())
	if err := os.WriteFile(store.path("boot.sql"), []byte(boot), 0o600); err != nil {
		return err
	}
	go func() {
		if err := announce(store, ports); err != nil {
			fmt.Fprintln(os.Stderr, err)
			syscall.Exit(1)
		}
		_ = terminal.Close()
	}()

	err = callClickHouse(library, "clickhouse",
		"--path="+store.path("data"), "--config-file="+store.path("config.xml"),
		"--listen_host=127.0.0.1", "--tcp_port=0",
		"--queries-file="+store.path("boot.sql"), fmt.Sprintf("--queries-file=/dev/fd/%d", queries.Fd()),
		"--interactive", "--disable_suggestion", "--history_file=/dev/null", "--progress=off", "--progress-table=off")
	runtime.KeepAlive([]*os.File{queries, keyboard, portWriter})
	return err
}

// announce passes the port that ClickHouse reports to the starting client and to later ones.
func announce(store folder, ports *os.File) error {
	port, err := bufio.NewReader(ports).ReadString('\n')
	if err != nil {
		return fmt.Errorf("read the engine's port: %w", err)
	}
	address := "127.0.0.1:" + strings.TrimSpace(port)
	if err := os.WriteFile(store.path(addressFile), []byte(address), 0o600); err != nil {
		return err
	}
	report := os.NewFile(reportFD, "report")
	_, _ = fmt.Fprintln(report, address) // the starter may have been killed; others read the file
	return report.Close()
}

// stopWhenAlone waits until no client holds the folder, then ends the process.
// It keeps the lock, so that a new client waits for the exit instead of joining a dying engine.
func stopWhenAlone(store folder, scratch bool, stop *os.File) {
	fd, err := syscall.Open(store.path(clientsLock), syscall.O_RDWR, 0)
	for err == nil || errors.Is(err, syscall.EINTR) {
		if err = syscall.Flock(fd, syscall.LOCK_EX); err == nil {
			break
		}
	}
	if scratch {
		for range 5 { // a running merge may add a file behind the first pass
			if os.RemoveAll(string(store)) == nil {
				break
			}
		}
		syscall.Exit(0)
	}
	_ = stop.Close()
	time.Sleep(stopTimeout)
	syscall.Exit(0)
}

// callClickHouse runs clickhouse-local's main function. It reports its own failures on standard error.
func callClickHouse(library string, args ...string) error {
	handle, err := purego.Dlopen(library, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return fmt.Errorf("load %s: %w", library, err)
	}
	symbol, err := purego.Dlsym(handle, "chdb_query_cmdline")
	if err != nil {
		return fmt.Errorf("load %s: %w", library, err)
	}
	argv, err := syscall.SlicePtrFromStrings(args)
	if err != nil {
		return err
	}
	var run func(argc int, argv **byte) uintptr
	purego.RegisterFunc(&run, symbol)
	run(len(args), &argv[0])
	runtime.KeepAlive(argv)
	return nil
}
