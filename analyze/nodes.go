package analyze

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const nodeRunning = "RUNNING"

// A node is a NodeManager.
type node struct {
	id         string
	size       resources
	state      string
	label      string
	labelled   *fact
	used       resources // with containers whose node is not known spread over the nodes
	surelyUsed resources // without those

	registration *fact
	change       *fact // its last change of state
	trouble      *fact // why it is unhealthy or was refused
	usage        *fact // the last line that gives its use
	reservation  *fact // the reservation it is held for, if any
}

// usable means running, in the default partition. That is the one whose limits are worked out.
func (n *node) usable() bool    { return n.state == nodeRunning && n.label == "" }
func (n *node) free() resources { return n.size.minus(n.used) }

func (s *scene) usableNodes() []*node {
	return slices.DeleteFunc(slices.Clone(s.nodes), func(n *node) bool { return !n.usable() })
}

// addNodes builds the nodes from the RM's lines, and puts the applications' containers on them.
func (s *scene) addNodes() {
	byID := map[string]*node{}
	labels := map[string]*fact{} // by node, or by host
	var total *fact
	for _, f := range s.logged {
		if f.Type == "node_scheduled" || f.Type == "queue_usage" {
			total = f
		}
		if f.Type == "node_labels" {
			labels[strings.TrimSuffix(f.Node, ":0")] = f
		}
		if f.Node == "" || f.Type == "diagnostic" || f.Type == "node_labels" {
			continue
		}
		if byID[f.Node] == nil {
			byID[f.Node] = &node{id: f.Node, state: nodeRunning}
		}
		byID[f.Node].apply(f)
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		n := byID[id]
		host, _, _ := strings.Cut(id, ":")
		if n.labelled = cmp.Or(labels[id], labels[host]); n.labelled != nil {
			n.label = n.labelled.Name
		}
		if n.reservation != nil && s.byID[n.reservation.Application] == nil {
			n.reservation = nil // its application has ended
		}
		if s.nodes = append(s.nodes, n); n.usable() {
			s.cluster = s.cluster.plus(n.size)
		}
	}
	if total != nil && len(labels) == 0 && s.run.Started == 0 && total.size().mb > s.cluster.mb {
		s.cluster, s.unseenNodes = total.size(), true
	}
	s.placeContainers(byID)
}

func (n *node) apply(f *fact) {
	switch f.Type {
	case "node_registered":
		n.size, n.registration = f.size(), f
	case "node_state":
		n.state, n.change = f.State, f
	case "node_unhealthy":
		n.state, n.trouble = "UNHEALTHY", f
	case "node_refused":
		n.state, n.trouble = "refused", f
	case "node_scheduled":
		if f.State == "Removed" && n.state == nodeRunning {
			n.state, n.change = "removed", f
		} else if f.State == "Added" && n.state == "removed" {
			n.state = nodeRunning
		}
	case "reservation":
		n.reservation = f
	case "reservation_end":
		n.reservation = nil
	}
	if f.UsedMB != nil && f.FreeMB != nil {
		n.usage = f
		if sum := f.used().plus(f.free()); f.FreeVCores != nil { // it follows a node that is resized, too
			n.size = sum
		} else if n.registration == nil {
			n.size.mb = sum.mb
		}
	}
}

func (s *scene) placeContainers(byID map[string]*node) {
	usable := s.usableNodes()
	s.hosts = map[*container]*node{}
	byHost := map[string][]*node{}
	for _, n := range usable {
		host, _, _ := strings.Cut(n.id, ":")
		byHost[host] = append(byHost[host], n)
	}
	for _, app := range s.apps {
		for _, c := range app.containers {
			n := byID[c.Node]
			if n == nil && len(byHost[c.Node]) == 1 { // an AM logs only the host
				n = byHost[c.Node][0]
			}
			if n == nil {
				s.unplaced = append(s.unplaced, c)
			} else {
				n.used, s.hosts[c] = n.used.plus(c.size()), n
			}
			if n != nil && n.label != "" {
				app.used = app.used.minus(c.size()) // limits are per partition
			}
		}
	}
	for _, n := range usable {
		if !s.complete() && s.stillHolds(n.usage) {
			n.used = n.used.atLeast(n.usage.used()) // it counts containers granted before the log begins
		}
		n.surelyUsed = n.used
	}
	slices.SortStableFunc(s.unplaced, func(a, b *container) int { return cmp.Compare(b.size().mb, a.size().mb) })
	for _, c := range s.unplaced {
		if len(usable) > 0 {
			emptiest := slices.MaxFunc(usable, func(a, b *node) int {
				return cmp.Or(cmp.Compare(s.count(c.size(), a.free()), s.count(c.size(), b.free())), cmp.Compare(a.free().mb, b.free().mb))
			})
			emptiest.used, s.hosts[c] = emptiest.used.plus(c.size()), emptiest
		}
	}
}

// stillHolds reports whether a logged figure of use is current: every release since would have
// been logged with a new figure, or no container has ended since.
func (s *scene) stillHolds(usage *fact) bool {
	if usage == nil {
		return false
	}
	ended := lastOf(s.logged, "container_state")
	return ended == nil || ended.At <= usage.At || usage.Node != "" && lastOf(s.logged, "container_released") != nil
}

// inUse is what the whole cluster has granted.
func (s *scene) inUse() resources {
	var used resources
	for _, n := range s.usableNodes() {
		used = used.plus(n.used)
	}
	if s.unseenNodes {
		used = used.atLeast(usedBy(s.apps))
		for _, f := range slices.Backward(s.logged) {
			if f.Type == "queue_usage" && f.Queue == "root" && s.stillHolds(f) {
				return used.atLeast(f.used())
			}
		}
	}
	return used
}

// slots is how many containers of a size the nodes have room for, reserved or not.
func (s *scene) slots(size resources) int64 {
	var slots int64
	for _, n := range s.usableNodes() {
		slots += s.count(size, n.free())
	}
	return slots
}

// mostSlots is the most that slots could be, wherever the unplaced containers really are.
func (s *scene) mostSlots(size resources) int64 {
	var slots int64
	for _, n := range s.usableNodes() {
		slots += s.count(size, n.size.minus(n.surelyUsed))
	}
	for _, c := range s.unplaced {
		slots -= s.count(size, c.size())
	}
	return max(slots, 0)
}

// largestNode has the most that any usable node offers in each dimension.
func (s *scene) largestNode() (size resources, example *node) {
	for _, n := range s.usableNodes() {
		if example == nil || n.size.mb > size.mb {
			example = n
		}
		size = size.atLeast(n.size)
	}
	return size, example
}

// knowsNodes reports whether the log describes usable nodes, and their sizes.
func (s *scene) knowsNodes() bool {
	usable := s.usableNodes()
	return len(usable) > 0 && !slices.ContainsFunc(usable, func(n *node) bool { return n.size.mb == 0 })
}
