package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const yarnscope = "bin/yarnscope"

// must ends the benchmarks at a failure. It panics, so that what they started is stopped on the way out.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func got[T any](value T, err error) T {
	must(err)
	return value
}

func readGzip(path string) []byte {
	return got(io.ReadAll(got(gzip.NewReader(bytes.NewReader(got(os.ReadFile(path)))))))
}

func writeFile(path string, write func(*bufio.Writer)) string {
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	file := got(os.Create(path))
	out := bufio.NewWriterSize(file, 1<<20)
	write(out)
	must(out.Flush())
	must(file.Close())
	return path
}

func writeText(path, text string) string {
	return writeFile(path, func(out *bufio.Writer) { _, _ = out.WriteString(text) })
}

func sizeOf(path string) (size int64) {
	must(filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			size += got(entry.Info()).Size()
		}
		return err
	}))
	return size
}

// A process is a program under measurement.
type process struct {
	*exec.Cmd
	output, errors bytes.Buffer
	began          time.Time
	peaks          map[string]float64 // resident MiB, by process id
	ended          chan error
}

func start(ctx context.Context, stdin, program string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(ctx, program, args...), peaks: map[string]float64{}, ended: make(chan error, 1), began: time.Now()}
	p.Stdout, p.Stderr = &p.output, &p.errors
	if stdin != "" {
		p.Stdin = strings.NewReader(stdin)
	}
	p.Cancel = func() error { return p.Process.Signal(syscall.SIGTERM) }
	must(p.Start())
	go func() { p.ended <- p.Wait() }()
	return p
}

var highWater = regexp.MustCompile(`VmHWM:\s+(\d+)`)

// peakMiB adds up the most that the process, and each child such as the engine, has had resident so far.
func (p *process) peakMiB() (sum float64) {
	ids := []string{strconv.Itoa(p.Process.Pid)}
	lists, _ := filepath.Glob("/proc/" + ids[0] + "/task/*/children") // the pattern is well formed
	for _, list := range lists {
		children, _ := os.ReadFile(list) // it may have just ended
		ids = append(ids, strings.Fields(string(children))...)
	}
	for _, id := range ids {
		status, _ := os.ReadFile("/proc/" + id + "/status")
		if match := highWater.FindSubmatch(status); match != nil {
			p.peaks[id] = got(strconv.ParseFloat(string(match[1]), 64)) / 1024
		}
	}
	for _, peak := range p.peaks {
		sum += peak
	}
	return sum
}

// seconds waits for the process to succeed, and returns how long it ran.
func (p *process) seconds() float64 {
	for {
		select {
		case err := <-p.ended:
			if err != nil {
				panic(fmt.Errorf("%s: %w\n%s", p, err, &p.errors))
			}
			return time.Since(p.began).Seconds()
		case <-time.After(50 * time.Millisecond):
			p.peakMiB()
		}
	}
}

// until returns how long after the process began a test first held.
func (p *process) until(holds func() bool) float64 {
	for !holds() {
		select {
		case err := <-p.ended:
			panic(fmt.Errorf("%s ended early: %w\n%s", p, err, &p.errors))
		case <-time.After(50 * time.Millisecond):
		}
	}
	return time.Since(p.began).Seconds()
}

func (p *process) stop() {
	if p.Process.Signal(syscall.SIGTERM) == nil {
		<-p.ended // it was asked to end, so how it did is of no interest
	}
}

func freeAddress(ctx context.Context) string {
	listener := got(new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// metric is zero until the process listens.
func metric(ctx context.Context, address, name string) float64 {
	response, err := http.DefaultClient.Do(got(http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/metrics", nil)))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	match := regexp.MustCompile(`(?m)^yarnscope_` + name + ` (\S+)$`).FindSubmatch(got(io.ReadAll(response.Body)))
	if match == nil {
		return 0
	}
	return got(strconv.ParseFloat(string(match[1]), 64))
}
