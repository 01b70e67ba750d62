package analyze

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"yarnscope/internal/model"
	"yarnscope/internal/words"
)

// groupRows groups the settings that have a name under a test, in the order in which the names first occur.
func groupRows(rows []*settingRow, nameOf func(*settingRow) string) [][]*settingRow {
	var groups [][]*settingRow
	index := map[string]int{}
	for _, row := range rows {
		name := nameOf(row)
		if name == "" {
			continue
		}
		if _, seen := index[name]; !seen {
			index[name], groups = len(groups), append(groups, nil)
		}
		groups[index[name]] = append(groups[index[name]], row)
	}
	return groups
}

// flagRows records a risk in the way that some settings are written, under the cause that a key bears on.
func (a *audit) flagRows(rule, key string, rows []*settingRow, format string, args ...any) *verdict {
	v := a.flag(rule, causeOfKey(key), "", format, args...)
	v.scope = rows[0].id()
	for _, row := range rows {
		v.cite(citation{ref: row.Ref})
	}
	return v
}

// rewrite is a fix to a setting in the file where it now stands.
func rewrite(row *settingRow, to, effect string) []model.Fix {
	fix := change(row.setting(), to, effect)
	fix.File = path.Base(row.Path)
	return []model.Fix{fix}
}

// replace is the fix that takes a setting out and writes its value under the right key.
func replace(row *settingRow, right value) []model.Fix {
	return append(rewrite(row, "removed", "it has no effect"), change(right, row.Value, "the value then takes effect"))
}

func misplacedKeys(a *audit) {
	for _, row := range a.deployed.rows() {
		meant := a.lookUp(row.File, row.Key, "")
		if !misplaced(row) || meant.text == row.Value || causeOfKey(row.Key) == causeUnexplained && row.Key != keyScheduler {
			continue
		}
		v := a.flagRows("misplaced-key", row.Key, []*settingRow{row}, "%s has no effect in %s; it belongs in %s", row.Key, path.Base(row.Path), row.File)
		v.show(fmt.Sprintf("written: %s; in force: %s", row.Value, cmp.Or(meant.text, "Hadoop's default")))
		v.offer(replace(row, meant)...)
	}
}

func overriddenKeys(a *audit) {
	for _, file := range a.deployed {
		for _, row := range file.rows {
			winner := a.byKey[row.id()]
			if file.role != yarnSite || winner == nil || winner.Ref[0] == row.Ref[0] || winner.Value == row.Value || misplaced(row) {
				continue
			}
			v := a.flagRows("overridden-key", row.Key, []*settingRow{row, winner}, "%s overrides %s, so its value in %s has no effect", path.Base(winner.Path), row.Key, path.Base(row.Path))
			v.show(fmt.Sprintf("written: %s; in force: %s", row.Value, winner.Value))
			v.offer(rewrite(winner, "removed", row.Value+" then takes effect")...)
			v.offer(rewrite(row, "removed", "the files then say what is in force")...)
		}
	}
}

func misspeltKeys(a *audit) {
	for _, row := range a.rowsInUse() {
		if row.File == fairXML || row.Queue != "" || slices.Contains(a.queues, "root."+parentOf(strings.TrimPrefix(row.Key, capacityPrefix))) {
			continue // strayQueueKeys judges those of a queue
		}
		if meant := nearest(row.Key, clusterKeys); meant != "" {
			home := yarnSite
			if strings.HasPrefix(meant, capacityPrefix) {
				home = capacityXML
			}
			a.misspelt(row, a.lookUp(home, meant, ""))
		}
	}
}

func (a *audit) misspelt(row *settingRow, meant value) {
	v := a.flagRows("misspelt-key", meant.key, []*settingRow{row}, "Hadoop does not know %s, and ignores it; %s is probably meant", row.Key, meant.key)
	v.show(fmt.Sprintf("written: %s; in force: %s", row.Value, cmp.Or(meant.text, "Hadoop's default")))
	v.offer(replace(row, meant)...)
}

// strayQueueKeys flags the keys of capacity-scheduler.xml that reach no queue.
func strayQueueKeys(a *audit) {
	declared := func(path string) bool { return slices.Contains(a.queues, path) }
	var orphans []*settingRow
	for _, row := range a.rowsInUse() {
		rest, isOwn := strings.CutPrefix(row.Key, capacityPrefix)
		name := strings.TrimPrefix(rest, row.Queue+".")
		above := slices.IndexFunc(lineage(row.Queue), declared)
		switch {
		case !isOwn || strings.Contains(row.Queue, "*"):
		case row.Queue == "":
			if queue, name := parentOf(rest), className(rest); queue != "" && declared("root."+queue) && slices.Contains(queueKeys, name) {
				a.misspelt(row, a.queueSetting("root."+queue, name, ""))
			}
		case above == 0 || len(a.queues) == 1: // without root.queues this is a fragment, and any queue may exist
			if meant := nearest(name, queueKeys); meant != "" {
				a.misspelt(row, a.queueSetting(row.Queue, meant, ""))
			}
		default:
			queue := lineage(row.Queue)[above]
			if i := slices.IndexFunc(queueKeys, func(key string) bool { return spelling(key) == spelling(rest[len(queue):]) }); i >= 0 {
				a.misspelt(row, a.queueSetting(queue, queueKeys[i], ""))
			} else if !a.createsQueues(queue) && slices.Contains(queueKeys, name) {
				orphans = append(orphans, row)
			}
		}
	}
	for _, rows := range groupRows(orphans, func(row *settingRow) string { return row.Queue }) {
		queue := rows[0].Queue
		list := a.queueSetting(parentOf(queue), "queues", "")
		v := a.flagRows("unknown-queue", rows[0].Key, rows, "There is no queue %s, so what is set for it has no effect", queue)
		v.cite(list.source)
		v.show(fmt.Sprintf("the queues under %s: %s", parentOf(queue), cmp.Or(list.text, "none")))
		meant := nearest(queue, a.children(parentOf(queue)))
		if i := slices.IndexFunc(a.queues, func(path string) bool { return className(path) == className(queue) }); i >= 0 {
			meant = a.queues[i]
		}
		var moves, removals []model.Fix
		for _, row := range rows {
			moves = append(moves, replace(row, a.queueSetting(meant, className(row.Key), ""))...)
			removals = append(removals, rewrite(row, "removed", "it has no effect")...)
		}
		if meant != "" && (len(className(queue)) > 3 || className(meant) == className(queue)) { // q1 is no slip for q2
			v.offer(moves...)
		}
		v.offer(change(list, strings.TrimPrefix(list.text+","+className(queue), ","), "the queue then exists; the capacities must still add up to 100"))
		v.offer(removals...)
	}
}

// repeatedSettings lets a property pass that repeats with the same value, as generated files often do.
func repeatedSettings(a *audit) {
	inUse := a.rowsInUse()
	for _, file := range a.deployed {
		for _, rows := range groupRows(file.rows, (*settingRow).id) {
			first, last := rows[0], rows[len(rows)-1]
			differ := slices.ContainsFunc(rows, func(row *settingRow) bool { return row.Value != last.Value })
			if len(rows) == 1 || !slices.Contains(inUse, last) || !differ && last.File != fairXML || last.File == fairXML && !isReadElement(last) {
				continue
			}
			what := last.Key
			if last.File == fairXML && last.Queue != "" {
				what += " of " + last.Queue
			}
			v := a.flagRows("repeated-setting", last.Key, rows, "%s is set %d times, and only the last counts", what, len(rows))
			v.show(fmt.Sprintf("first: %s; in force: %s", cmp.Or(first.Value, "empty"), cmp.Or(last.Value, "empty")))
			v.offer(rewrite(first, "removed, keeping the last", "an edit to the setting then always takes effect")...)
		}
	}
}

func ignoredElements(a *audit) {
	stray := func(row *settingRow) string {
		if row.File != fairXML || isReadElement(row) {
			return ""
		}
		return fmt.Sprint(row.Key, row.Queue == "")
	}
	for _, rows := range groupRows(a.deployed.rows(), stray) {
		row, here, elsewhere, place := rows[0], fairQueueElements, fairTopElements, "inside a queue; it belongs directly under <allocations>"
		if row.Queue == "" {
			here, elsewhere, place = elsewhere, here, "outside a queue"
		}
		var v *verdict
		to, effect := "removed", "it has no effect"
		if meant := cmp.Or(formerElements[row.Key], nearest(row.Key, here)); slices.Contains(elsewhere, row.Key) || strings.HasPrefix(row.Key, "user.") && row.Queue != "" {
			v = a.flagRows("misplaced-element", row.Key, rows, "<%s> is ignored %s", row.Key, place)
			to, effect = "moved directly under <allocations>, once", "it then takes effect, for every queue"
			if row.Queue == "" {
				to, effect = "moved into a <queue>", "it then takes effect"
			}
		} else if meant != "" {
			v = a.flagRows("unknown-element", meant, rows, "FairScheduler does not know <%s>, and ignores it; <%s> is probably meant", row.Key, meant)
			to, effect = "renamed to "+meant, "it then takes effect"
			if slices.Contains(elsewhere, meant) {
				to += ", directly under <allocations>"
			}
		} else {
			v = a.flagRows("unknown-element", row.Key, rows, "FairScheduler does not know <%s>, and ignores it", row.Key)
			v.suspect("the build is Apache's; a vendor's may know more elements")
		}
		v.show(fmt.Sprintf("%s with no effect", words.Plural(len(rows), "element")))
		var fixes []model.Fix
		for _, row := range rows {
			fixes = append(fixes, rewrite(row, to, effect)...)
		}
		v.offer(fixes...)
	}
}
