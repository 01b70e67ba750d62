package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"yarnscope/ingest"
	"yarnscope/internal/pipeline"
	"yarnscope/internal/store"
	"yarnscope/parse"
)

// longInput takes about a second to read; less needs no progress bar.
const longInput = 16 << 20

// manyEvents may take an analysis more memory than their load.
const manyEvents = 500_000

const waysToCollect = `  yarn application -status APP_ID | yarnscope diagnose -
  yarn logs -applicationId APP_ID -am ALL | yarnscope diagnose -
  yarnscope diagnose --rm http://RM_HOST:8088
  yarnscope diagnose RM_LOG_DIR $HADOOP_CONF_DIR`

// inputFlags say where data is kept and how files are read.
type inputFlags struct {
	storeFlags
	timezone string
	zones    []ingest.ZoneRule
	patterns patternFlags
	replace  bool
	// onlyAnalyzed means that no view of a scratch store will be read.
	onlyAnalyzed bool
}

func (f *inputFlags) register(cmd *cobra.Command) {
	f.storeFlags.register(cmd)
	cmd.Flags().Var(zoneFlag{&f.timezone, &f.zones}, "timezone",
		"the zone of log times that carry none, such as Europe/Berlin or +05:30 (default: UTC, or what a paste shows); as GLOB=ZONE, which may be repeated, that of some files")
	f.patterns.register(cmd)
}

// open returns a scratch store that holds the paths or, given none, the user's store.
// What was loaded is nil in the second case.
func (f *inputFlags) open(cmd *cobra.Command, paths []string) (*store.Store, *pipeline.Loaded, error) {
	if len(paths) == 0 {
		location, err := f.resolve()
		if err != nil {
			return nil, nil, err
		}
		if _, err := os.Stat(location); err != nil && !store.IsURL(location) {
			return nil, nil, fmt.Errorf("no path was given, and there is no store in %s; name the logs, or - for standard input", location)
		}
		s, err := store.Open(cmd.Context(), location)
		return s, nil, err
	}
	go parse.New() //nolint:errcheck // it compiles the patterns while the engine starts; load reports a failure
	s, err := store.OpenScratch(cmd.Context(), f.given())
	if err != nil {
		return nil, nil, f.namingScratchDisk(err)
	}
	if f.onlyAnalyzed {
		s.OnlyAnalyze()
	}
	loaded, err := f.load(cmd, s, paths)
	if err != nil {
		return nil, nil, errors.Join(f.namingScratchDisk(err), s.Close())
	}
	// Collecting more often costs an analysis a little time, and keeps its heap at 1.4 times what is in use, not twice.
	if loaded.Events >= manyEvents && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
	return s, &loaded, nil
}

// diskFull matches the system's word for it and the engine's, which comes as text from another process.
var diskFull = regexp.MustCompile(`(?i)no space left|not enough space|disk quota exceeded`)

func (f *inputFlags) namingScratchDisk(err error) error {
	if store.IsURL(f.given()) || !diskFull.MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf("%s has no room for the scratch store, which takes about a tenth of the logs' size; set TMPDIR to a folder on a larger disk (%w)", os.TempDir(), err)
}

// load reads paths into a store and prints the warnings. It fails if nothing in them was understood.
func (f *inputFlags) load(cmd *cobra.Command, into *store.Store, paths []string) (pipeline.Loaded, error) {
	if _, err := loadZone(f.timezone); err != nil {
		return pipeline.Loaded{}, err
	}
	patterns, err := f.patterns.read()
	if err != nil {
		return pipeline.Loaded{}, err
	}
	load := pipeline.Load{
		Cluster: f.cluster, Timezone: f.timezone, Zones: f.zones,
		Patterns: patterns, Replace: f.replace, Stdin: cmd.InOrStdin(),
	}
	var bar *progressbar.ProgressBar
	load.Progress = func(total int64) io.Writer {
		if total < longInput || !isTerminal(cmd.ErrOrStderr()) {
			return nil
		}
		bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetDescription("Reading"), progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		return errorIgnoringWriter{bar}
	}
	// A load into a lasting store holds about 100 MB whatever the input, and collecting less often saves a sixth of its time.
	if !into.IsScratch() && os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(400))
	}
	loaded, err := load.RunDetailed(cmd.Context(), into, paths)
	if bar != nil {
		_ = bar.Finish()
	}
	if err != nil {
		return loaded, err
	}
	loaded = loaded.GroupUnrelated(paths)
	warn(cmd, loaded.Input().Warnings)
	if loaded.Events == 0 {
		return loaded, errors.New("nothing usable was read: no YARN log message and no scheduler setting. Any of these gives some:\n" + waysToCollect)
	}
	return loaded, nil
}

// An errorIgnoringWriter hides the progress bar's complaint when a file grows as it is read.
type errorIgnoringWriter struct{ io.Writer }

func (w errorIgnoringWriter) Write(data []byte) (int, error) {
	_, _ = w.Writer.Write(data)
	return len(data), nil
}
