package analyze

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// fairElement returns an element of the allocation file: a queue's, or a top-level one if queue is empty.
func (s *scene) fairElement(queue, element, fallback string) value {
	v := s.lookUp(fairXML, queue+"/"+element, fallback)
	ignored := ""
	for _, f := range s.logged {
		if f.Type == "element_ignored" && f.Name == element {
			ignored = "the RM logged that it does not know " + element
		}
	}
	if lastOf(s.logged, "allocation_file", "missing") != nil {
		ignored, v.unseen = "the RM logged that it found no allocation file", false
	}
	if ignored != "" && v.isSet() {
		return value{key: v.key, file: fairXML, text: fallback, mismatch: fmt.Sprintf("%s sets %s, but %s; the log was used", fairXML, element, ignored)}
	}
	return v
}

// fairSetting returns a queue's element, else the file's default for it.
func (s *scene) fairSetting(queue, element, defaultElement, fallback string) value {
	if v := s.fairElement(queue, element, fallback); v.isSet() {
		return v
	}
	return s.fairElement("", defaultElement, fallback)
}

// fairInherited returns the nearest ancestor's element, else the file's default for it.
func (s *scene) fairInherited(queue, element, defaultElement, fallback string) value {
	for _, path := range lineage(queue) {
		if v := s.fairElement(path, element, fallback); v.isSet() {
			return v
		}
	}
	return s.fairElement("", defaultElement, fallback)
}

func (s *scene) fairPolicy(queue string) value {
	return s.fairSetting(queue, "schedulingPolicy", "defaultQueueSchedulingPolicy", "fair")
}

func isDRF(policy value) bool { return strings.EqualFold(policy.text, "drf") }

// hasFairOf2 reports whether the FairScheduler is that of Hadoop 2.minor or later. An unknown one is taken to be recent.
func (s *scene) hasFairOf2(minor int) bool {
	return !s.version.before(2, minor) || s.version.isCDH5()
}

// fairMaximum returns a queue's maxResources.
func (s *scene) fairMaximum(queue string) (resources, value) {
	v := s.fairElement(queue, "maxResources", "")
	if !v.isSet() && v.mismatch == "" && s.hasFairOf2(8) {
		v = s.fairElement("", "queueMaxResourcesDefault", "")
	}
	limit, ok := s.fairAmount(v.text, unlimited)
	if !ok {
		return resources{unlimited, unlimited}, v.unreadable()
	}
	if s.hasFairOf2(8) {
		limit = limit.atLeast(s.fairMinimum(queue))
	}
	return limit, v
}

func (s *scene) fairMinimum(queue string) resources {
	amount, _ := s.fairAmount(s.fairElement(queue, "minResources", "").text, 0)
	return amount
}

var fairQuantity = regexp.MustCompile(`^(?:([\w./-]+)\s*=\s*)?(\d+(?:\.\d*)?)\s*(%?)\s*(mb|memory|vcores|cpu|mi|gi|)$`)

// fairAmount reads "1024 mb, 2 vcores", "50%", "50% memory, 30% cpu" or "memory-mb=1024, vcores=2".
func (s *scene) fairAmount(text string, missing int64) (resources, bool) {
	amount := resources{missing, missing}
	for part := range strings.SplitSeq(strings.ToLower(text), ",") {
		match := fairQuantity.FindStringSubmatch(strings.TrimSpace(part))
		if match == nil {
			return s.spacedFairAmount(text, missing)
		}
		name, figure, unit := match[1], value{text: match[2]}.float(), match[4]
		given := resources{int64(figure), int64(figure)}
		if match[3] == "%" {
			given = resources{int64(float64(s.cluster.mb) * figure / 100), int64(float64(s.cluster.vcores) * figure / 100)}
		} else if unit == "gi" {
			given.mb *= 1024
		}
		switch {
		case name == "memory-mb" || name == "" && (unit == "mb" || unit == "memory"):
			amount.mb = given.mb
		case name == "vcores" || name == "" && (unit == "vcores" || unit == "cpu"):
			amount.vcores = given.vcores
		case name == "" && match[3] == "%":
			amount = given
		case name == "":
			return resources{}, false
		}
	}
	return amount, true
}

var fairPair = regexp.MustCompile(`(?i)^\s*([\d.]+\s*%?\s*[a-z]+)\s+([\d.]+\s*%?\s*[a-z]+)\s*$`)

// spacedFairAmount reads the form with no comma, which Hadoop accepts too.
func (s *scene) spacedFairAmount(text string, missing int64) (resources, bool) {
	if match := fairPair.FindStringSubmatch(text); match != nil {
		return s.fairAmount(match[1]+","+match[2], missing)
	}
	return resources{}, false
}

// fairShare is a queue's instantaneous share in each dimension: only queues with applications get one.
// Under the fair policy the scheduler heeds only its memory.
func (s *scene) fairShare(queue string) resources {
	parent := parentOf(queue)
	if parent == "" {
		return s.cluster
	}
	siblings := []string{queue}
	for _, leaf := range s.leaves() {
		for _, path := range lineage(leaf) {
			if parentOf(path) == parent && !slices.Contains(siblings, path) {
				siblings = append(siblings, path)
			}
		}
	}
	var memories, vcores []claim
	for _, path := range siblings {
		weight, least := s.fairElement(path, "weight", "1").float(), s.fairMinimum(path)
		most, _ := s.fairMaximum(path)
		memories = append(memories, claim{weight, least.mb, most.mb})
		vcores = append(vcores, claim{weight, least.vcores, most.vcores})
	}
	total := s.fairShare(parent)
	return resources{shareOfFirst(memories, total.mb), shareOfFirst(vcores, total.vcores)}
}

// A claim is one queue's call on one dimension.
type claim struct {
	weight      float64
	least, most int64
}

// shareOfFirst finds the amount per unit of weight that uses up the total, and returns what the first claim then gets.
func shareOfFirst(claims []claim, total int64) int64 {
	share := func(c claim, rate float64) int64 {
		return min(max(int64(min(c.weight*rate, unlimited)), c.least), c.most)
	}
	low, high := 0.0, float64(total)*1e4
	for range 80 {
		rate, sum := (low+high)/2, int64(0)
		for _, c := range claims {
			sum += share(c, rate)
		}
		if sum < total {
			low = rate
		} else {
			high = rate
		}
	}
	return share(claims[0], high)
}

// fairText writes an amount as the allocation file does.
func fairText(r resources) string { return fmt.Sprintf("%d mb,%d vcores", r.mb, r.vcores) }
