package analyze

import (
	"cmp"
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

// A dimension is memory or vcores, with the settings that bound it.
type dimension struct {
	suffix, unit string
	nodeKey      string
	maximum      value
	of           func(resources) int64
}

func (s *settings) dimensions() [2]dimension {
	return [2]dimension{
		{"mb", "MB", keyNodeMB, s.maxMB, func(r resources) int64 { return r.mb }},
		{"vcores", "vcores", keyNodeVCores, s.maxVCores, func(r resources) int64 { return r.vcores }},
	}
}
