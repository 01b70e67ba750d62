package analyze

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// maxGroups is how many bars are drawn for the nodes of one standing: with room or without, reserved or not.
const maxGroups = 6

// sketchNodes groups the usable nodes, the roomiest first. It returns none where bars would be a guess.
func (q *inquiry) sketchNodes(ask resources) (groups []model.NodeGroup, notes []string) {
	notes = q.unusableNodes()
	switch label, _ := q.partition(); {
	case len(q.nodes) == 0 || q.unseenNodes:
		return nil, append(notes, "The input does not describe all of the nodes.")
	case label != "":
		return nil, append(notes, "The ask is for the partition "+label+", and use is worked out for the default one only.")
	case len(q.usableNodes()) == 0:
		return nil, append(notes, "No node that the input shows is usable.")
	case !q.knowsNodes():
		return nil, append(notes, "The input does not give the size of every node.")
	case len(q.unplaced) > 0 && len(q.usableNodes()) > 1:
		return nil, append(notes, fmt.Sprintf("The nodes of %s were not logged, so what each node holds is not known.", words.Plural(len(q.unplaced), "container")))
	case len(q.supplies()) > 0:
		return nil, append(notes, "The ask has a resource besides memory and vcores, which bars of those two would hide.")
	}
	if !q.vcores {
		notes = append(notes, "Only memory is counted in placing containers here.")
	}
	unlocated := 0
	for _, app := range q.apps {
		unlocated += app.reserved
	}
	alike := map[model.NodeGroup]*model.NodeGroup{}
	for _, n := range q.usableNodes() {
		key := q.standing(n, ask)
		if key.ReservedBy != "" {
			unlocated--
		}
		if alike[key] == nil {
			alike[key] = new(key)
			alike[key].Example = n.id
		}
		alike[key].Count++
	}
	if unlocated > 0 {
		notes = append(notes, fmt.Sprintf("The input does not say which nodes hold %s, so room that is drawn as free may be reserved.", words.Plural(unlocated, "reservation")))
	}
	return mergeGroups(slices.Collect(maps.Values(alike))), notes
}

func (q *inquiry) standing(n *node, ask resources) model.NodeGroup {
	free := n.free().atLeast(resources{})
	inVCores := q.vcores && ask.vcores > 0 && free.vcores/ask.vcores < free.mb/max(ask.mb, 1)
	g := model.NodeGroup{InVCores: inVCores, Size: n.size.in(inVCores), Held: n.used.in(inVCores), Room: q.count(ask, free)}
	if n.reservation != nil {
		g.ReservedBy = n.reservation.Application
	}
	return g
}

// mergeGroups joins neighbours until few are left. It never joins nodes with room to those without, or reserved ones to others.
func mergeGroups(alike []*model.NodeGroup) (groups []model.NodeGroup) {
	slices.SortFunc(alike, func(a, b *model.NodeGroup) int {
		return cmp.Or(cmp.Compare(b.Room, a.Room), cmp.Compare(b.Size-b.Held, a.Size-a.Held), cmp.Compare(a.Example, b.Example))
	})
	for _, standing := range [][3]bool{{true, false, false}, {true, false, true}, {true, true, false}, {true, true, true},
		{false, false, false}, {false, false, true}, {false, true, false}, {false, true, true}} {
		peers := slices.DeleteFunc(slices.Clone(alike), func(g *model.NodeGroup) bool { return [3]bool{g.Room > 0, g.ReservedBy != "", g.InVCores} != standing })
		for run := range slices.Chunk(peers, max((len(peers)+maxGroups-1)/maxGroups, 1)) {
			group := *run[0]
			for _, other := range run[1:] {
				group.Count, group.Mixed = group.Count+other.Count, true
			}
			groups = append(groups, group)
		}
	}
	return groups
}

func (q *inquiry) unusableNodes() []string {
	counts := map[string]int{}
	for _, n := range q.nodes {
		if n.state != nodeRunning {
			counts[strings.ToLower(n.state)]++
		} else if n.label != "" {
			counts["labelled"]++
		}
	}
	if len(counts) == 0 {
		return nil
	}
	var parts []string
	for _, state := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, words.Plural(counts[state], state+" node"))
	}
	return []string{"Not drawn: " + strings.Join(parts, ", ") + "."}
}
