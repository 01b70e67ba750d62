package analyze

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The schedulers, by class name.
const (
	capacityScheduler = "CapacityScheduler"
	fairScheduler     = "FairScheduler"
	fifoScheduler     = "FifoScheduler"
)

// Keys in yarn-site.xml.
const (
	keyScheduler     = "yarn.resourcemanager.scheduler.class"
	keyMinimumMB     = "yarn.scheduler.minimum-allocation-mb"
	keyMinimumVCores = "yarn.scheduler.minimum-allocation-vcores"
	keyMaximumMB     = "yarn.scheduler.maximum-allocation-mb"
	keyMaximumVCores = "yarn.scheduler.maximum-allocation-vcores"
	keyNodeMB        = "yarn.nodemanager.resource.memory-mb"
	keyNodeVCores    = "yarn.nodemanager.resource.cpu-vcores"
	keyCalculator    = "yarn.scheduler.capacity.resource-calculator"
)

// A value is a setting, with where it came from.
type value struct {
	key, text string
	file      string   // where it is set
	source    citation // empty for a Hadoop default
	logged    bool
	unseen    bool   // it is a default, and the file that could override it was not given
	mismatch  string // how a file disagrees with the log
}

func (v value) isSet() bool  { return v.source.ref != nil }
func (v value) isTrue() bool { return strings.EqualFold(v.text, "true") }

func (v value) float() float64 {
	number, _ := strconv.ParseFloat(v.text, 64) // lookUp has checked that it is one
	return number
}

func (v value) int() int64 { return int64(min(v.float(), unlimited)) }

// lookUp returns what the files give for a key, else its default. If the default is a number,
// a value that is not one is reported and passed over.
func (f files) lookUp(file, key, fallback string) value {
	v := value{key: key, file: file, text: fallback, unseen: !f.given[file]}
	row := f.byKey[key]
	if row == nil {
		return v
	}
	if strings.Contains(row.Value, "${") { // reading the file has reported the variable
		v.unseen = true
		return v
	}
	if isNumber(fallback) && !isNumber(row.Value) {
		v.unseen, v.mismatch = true, fmt.Sprintf("%s sets %s to %q, which is not a number", row.Path, row.Key, row.Value)
		return v
	}
	v.text, v.source, v.unseen = row.Value, citation{ref: row.Ref}, false
	return v
}

func isNumber(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// asLogged overrides a value with what the RM logged at the time, which outranks a file of unknown age.
func (v value) asLogged(text string, source citation) value {
	same := strings.EqualFold(className(text), className(v.text))
	if isNumber(text) && isNumber(v.text) {
		same = math.Abs(value{text: text}.float()-v.float()) < 1e-3
	}
	if !same && v.isSet() {
		v.mismatch = fmt.Sprintf("%s sets %s to %s, but the RM logged %s; the log was used", v.file, v.key, className(v.text), className(text))
	} else if !same && !v.unseen && v.text != "" {
		v.mismatch = fmt.Sprintf("%s leaves %s at %s, but the RM logged %s; the log was used", v.file, v.key, className(v.text), className(text))
	}
	if !same || !v.isSet() {
		v.text = text
	}
	v.source, v.logged, v.unseen = source, true, false
	return v
}

func className(text string) string {
	if isNumber(text) {
		return text
	}
	return text[strings.LastIndexByte(text, '.')+1:]
}

// settings are those that hold for the whole cluster at one moment.
type settings struct {
	files
	version          version
	scheduler        value
	calculatorClass  value
	minMB, minVCores value
	maxMB, maxVCores value
	stepMB           value
	stepVCores       value
}

// readSettings combines the files with the RM's own lines, oldest first.
func readSettings(f files, logged []*fact) settings {
	s := settings{files: f}
	if start := lastOf(logged, "rm_start"); start != nil {
		s.version = parseVersion(start.Fields["version"])
	}
	defaultVCores := "4"
	if s.version.before(2, 8) {
		defaultVCores = "32"
	}
	s.scheduler = f.lookUp(yarnSite, keyScheduler, capacityScheduler)
	if !s.scheduler.isSet() && s.scheduler.unseen && f.given[fairXML] && !f.given[capacityXML] {
		s.scheduler.text = fairScheduler
	}
	s.calculatorClass = f.lookUp(capacityXML, keyCalculator, "DefaultResourceCalculator")
	s.minMB, s.minVCores = f.lookUp(yarnSite, keyMinimumMB, "1024"), f.lookUp(yarnSite, keyMinimumVCores, "1")
	s.maxMB, s.maxVCores = f.lookUp(yarnSite, keyMaximumMB, "8192"), f.lookUp(yarnSite, keyMaximumVCores, defaultVCores)
	s.applyLogged(logged)
	s.stepMB, s.stepVCores = s.minMB, s.minVCores
	if s.is(fairScheduler) {
		increment := func(modern, old, fallback string) value {
			if v := f.lookUp(yarnSite, modern, fallback); v.isSet() {
				return v
			}
			return f.lookUp(yarnSite, old, fallback)
		}
		s.stepMB = increment("yarn.resource-types.memory-mb.increment-allocation", "yarn.scheduler.increment-allocation-mb", "1024")
		s.stepVCores = increment("yarn.resource-types.vcores.increment-allocation", "yarn.scheduler.increment-allocation-vcores", "1")
	}
	return s
}

func (s *settings) applyLogged(logged []*fact) {
	var minimum, maximum, calculator, hint *fact
	for _, f := range logged {
		if f.Type == "scheduler_config" && f.Fields["minimum"] != "" {
			minimum = f
		}
		if f.Type == "scheduler_config" && f.Fields["maximum"] != "" {
			maximum = f
		}
		if f.Fields["calculator"] != "" {
			calculator = f
		}
		if schedulerShownBy(f) != "" {
			hint = f
		}
	}
	if named := cmp.Or(lastOf(logged, "scheduler"), hint); named != nil {
		s.scheduler = s.scheduler.asLogged(schedulerShownBy(named), named.cited())
	}
	if calculator != nil {
		s.calculatorClass = s.calculatorClass.asLogged(calculator.Fields["calculator"], calculator.cited())
	}
	if size, ok := minimum.amount("minimum"); ok {
		s.minMB, s.minVCores = s.minMB.asLogged(itoa(size.mb), minimum.cited()), s.minVCores.asLogged(itoa(size.vcores), minimum.cited())
	}
	if size, ok := maximum.amount("maximum"); ok {
		s.maxMB, s.maxVCores = s.maxMB.asLogged(itoa(size.mb), maximum.cited()), s.maxVCores.asLogged(itoa(size.vcores), maximum.cited())
	}
}

// schedulerShownBy names the scheduler that a line proves to be running, for when the start-up lines are gone.
func schedulerShownBy(f *fact) string {
	switch f.Type {
	case "scheduler", "node_scheduled":
		return f.Name
	case "queue_config", "queue_usage", "app_activated", "app_queued":
		return capacityScheduler
	case "allocation_file":
		return fairScheduler
	}
	return ""
}

func (s *settings) is(scheduler string) bool {
	// Vendors and simulators subclass the schedulers, and keep the name as a suffix.
	return strings.HasSuffix(s.scheduler.text, scheduler)
}

func (s *settings) countsVCores() bool {
	return s.is(fairScheduler) || s.is(capacityScheduler) && strings.Contains(s.calculatorClass.text, "Dominant")
}

func (s *settings) minimum() resources { return resources{s.minMB.int(), s.minVCores.int()} }
func (s *settings) step() resources    { return resources{s.stepMB.int(), s.stepVCores.int()} }

// normalize gives the size of the container that an ask gets.
func (s *settings) normalize(ask resources) resources {
	size := ask.atLeast(s.minimum()).up(s.step())
	if s.maxMB.isSet() && ask.mb <= s.maxMB.int() {
		size.mb = min(size.mb, s.maxMB.int())
	}
	if !s.countsVCores() {
		size.vcores = 1
	}
	return size
}

// A version is Hadoop's. The zero value is unknown, and is neither before nor from any release.
type version struct {
	major, minor, patch int
	text                string
}

func parseVersion(text string) version {
	v := version{text: text}
	_, _ = fmt.Sscanf(text, "%d.%d.%d", &v.major, &v.minor, &v.patch) // what cannot be read stays zero
	return v
}

func (v version) from(major, minor int) bool {
	return v.major > major || v.major == major && v.minor >= minor
}

//nolint:unparam // it mirrors from
func (v version) before(major, minor int) bool { return v.major > 0 && !v.from(major, minor) }

// isCDH5 reports a build that calls itself 2.6 and has the FairScheduler of 2.9.
func (v version) isCDH5() bool { return strings.Contains(v.text, "cdh5") }
