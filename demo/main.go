// Demo runs the whole pipeline on loopback, with real Kafka, and replays five of the lab's recordings through it.
// It runs from the top of the checkout, by make demo, and keeps nothing.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"yarnscope/internal/model"
)

var (
	listen  = flag.String("listen", "127.0.0.1:9480", "where to serve the pages")
	stories = []string{"18-of-24-packing", "max-cpu-1", "stuck-in-accepted", "no-preemption", "4gb-starves-2gb"}
)

// A demo ends, with all of its processes, when any of them does.
type demo struct {
	context.Context
	group  *errgroup.Group
	folder string
}

func main() {
	flag.Parse()
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	folder, err := os.MkdirTemp("", "yarnscope-demo-")
	if err == nil {
		group, ctx := errgroup.WithContext(interrupted)
		group.Go((&demo{ctx, group, folder}).run)
		err = errors.Join(group.Wait(), os.RemoveAll(folder))
	}
	if interrupted.Err() == nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		defer os.Exit(1)
	}
}

func (d *demo) run() error {
	listener, err := new(net.ListenConfig).Listen(d, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	broker := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	fmt.Println("Starting Kafka; the first time, Maven fetches it.")
	d.start("kafka", "scripts/kafka/run.sh", fmt.Sprint(broker.Port))
	d.await(func() bool {
		conn, err := new(net.Dialer).DialContext(d, "tcp", broker.String())
		return err == nil && conn.Close() == nil
	})

	fmt.Println("Replaying each story as a cluster, through an agent of its own.")
	// The recordings are short, and so is the wait that counts.
	d.start("serve", "bin/yarnscope", "serve", "--brokers", broker.String(), "--store", filepath.Join(d.folder, "store"),
		"--listen", *listen, "--min-wait", "3s", "--interval", "5s")
	for _, story := range stories {
		logs := filepath.Join(d.folder, story)
		if err := replay("lab/recordings/story-"+story, logs, time.Now()); err != nil {
			return err
		}
		d.start(story, "bin/yarnscope", "agent", "--brokers", broker.String(), "--state", logs+".state", "--cluster", story, "--timezone", "UTC", logs)
	}

	var causes map[string]string
	if d.await(func() bool { causes = d.causes(); return len(causes) == len(stories) }) {
		for _, story := range stories {
			fmt.Printf("  %-20s %s\n", story, causes[story])
		}
		fmt.Printf("Open http://%s/ and press Ctrl-C when you are done.\n", *listen)
	}
	return nil
}

func (d *demo) start(name, program string, args ...string) {
	d.group.Go(func() error {
		command := exec.CommandContext(d, program, args...)
		command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
		// In a group of its own it hears of Ctrl-C once, from here, and it ends even if this is killed.
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
		// Nothing in the user's environment may point the demo at their own store or Alertmanager.
		command.Env = withoutSettings(os.Environ())
		said, err := command.CombinedOutput()
		return errors.Join(fmt.Errorf("%s has ended:\n%s", name, said[max(len(said)-2000, 0):]), err)
	})
}

func withoutSettings(environment []string) []string {
	return slices.DeleteFunc(environment, func(entry string) bool {
		return strings.HasPrefix(entry, "YARNSCOPE_") && !strings.HasPrefix(entry, "YARNSCOPE_LIBCHDB=") || strings.HasPrefix(entry, "KAFKA_")
	})
}

// await reports whether a condition came to hold before the demo ended.
func (d *demo) await(holds func() bool) bool {
	for d.Err() == nil && !holds() {
		time.Sleep(500 * time.Millisecond)
	}
	return d.Err() == nil
}

// causes returns why each cluster starves, as far as serve can say yet.
func (d *demo) causes() map[string]string {
	request, err := http.NewRequestWithContext(d, http.MethodGet, "http://"+*listen+"/api/v1/findings", nil)
	if err != nil {
		return nil
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	var report model.Report
	if json.NewDecoder(response.Body).Decode(&report) != nil {
		return nil
	}
	causes := map[string]string{}
	for _, f := range slices.Backward(report.Findings) {
		if f.Kind == model.KindStarved {
			causes[f.Cluster] = f.Cause
		}
	}
	return causes
}
