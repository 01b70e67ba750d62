package analyze

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// children lists the queues that the configuration, or failing that the log, puts directly under one.
func (s *scene) children(parent string) []string {
	var paths []string
	if s.is(fairScheduler) {
		for _, row := range s.byKey {
			if row.File == fairXML && row.Key == "queue" && parentOf(row.Queue) == parent {
				paths = append(paths, row.Queue)
			}
		}
	} else {
		for _, name := range strings.FieldsFunc(s.lookUp(capacityXML, capacityPrefix+parent+".queues", "").text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
			paths = append(paths, parent+"."+name)
		}
		for _, line := range s.logged {
			if path := s.queuePath(line.Queue); line.Type == "queue_config" && parentOf(path) == parent {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// queueTree lists the declared queues, each before those under it, and then those of them that take applications.
func (s *scene) queueTree() (all, leaves []string) {
	var visit func(string)
	visit = func(path string) {
		all = append(all, path)
		children := s.children(path)
		if len(children) == 0 && path != "root" && !s.createsQueues(path) {
			leaves = append(leaves, path)
		}
		for _, child := range children {
			visit(child)
		}
	}
	visit("root")
	return all, leaves
}

// createsQueues reports whether a queue is a parent whose children come into being as they are used.
func (s *scene) createsQueues(path string) bool {
	if s.is(fairScheduler) {
		return s.fairElement(path, "queue", "").text == "parent"
	}
	return s.queueSetting(path, "auto-create-child-queue.enabled", "").isTrue() || s.queueSetting(path, "auto-queue-creation-v2.enabled", "").isTrue()
}

// queueSetting is a CapacityScheduler queue's own setting.
func (s *scene) queueSetting(path, name, fallback string) value {
	return s.lookUp(capacityXML, capacityPrefix+path+"."+name, fallback)
}

// queuePath turns a queue's logged name into its path. Up to 3.2 CapacityScheduler logs only the last part.
func (s *scene) queuePath(name string) string {
	if name == "" || name == "root" || strings.HasPrefix(name, "root.") || !s.is(capacityScheduler) {
		return fullPath(name)
	}
	if s.paths[name] == "" {
		if s.paths == nil {
			s.paths = map[string]string{}
		}
		s.paths[name] = s.findQueue(name)
	}
	return s.paths[name]
}

func (s *scene) findQueue(name string) string {
	for _, f := range s.logged {
		if f.Type == "queue_path" && strings.HasSuffix(f.Queue, "."+name) {
			return f.Queue
		}
	}
	found := ""
	for _, row := range s.byKey {
		if row.File == capacityXML && strings.HasSuffix(row.Queue, "."+name) && (found == "" || row.Queue < found) {
			found = row.Queue
		}
	}
	return cmp.Or(found, fullPath(name))
}

func fullPath(queue string) string {
	if queue == "" || within(queue, "root") {
		return queue
	}
	return "root." + queue
}

// within reports whether a queue is another, or is under it.
func within(path, ancestor string) bool {
	return path == ancestor || strings.HasPrefix(path, ancestor+".")
}

func parentOf(path string) string {
	return path[:max(strings.LastIndexByte(path, '.'), 0)]
}

// lineage returns a queue and its ancestors, from the leaf up.
func lineage(path string) []string {
	var paths []string
	for ; path != ""; path = parentOf(path) {
		paths = append(paths, path)
	}
	return paths
}
