package analyze

import (
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/words"
)

func unreadableNumbers(a *audit) {
	for _, row := range a.rowsInUse() {
		want := a.wantedForm(row)
		if want == "" {
			continue
		}
		if strings.Contains(row.Value, "${") {
			a.skip("%s: its value %s is set elsewhere", row.Key, row.Value)
			continue
		}
		v := a.flagRows("unreadable-value", row.Key, []*settingRow{row}, "%s is %q, which is not %s", row.Key, row.Value, want)
		v.show("Hadoop rejects the file, or falls back to its default")
		v.offer(rewrite(row, want, "the value can then be read")...)
	}
}

// wantedForm says what a value should look like, if it does not.
func (a *audit) wantedForm(row *settingRow) string {
	_, isAmount := absoluteAmount(row.Value)
	switch {
	case row.File == fairXML && !isReadElement(row):
	case row.File == fairXML && amountElement.MatchString(row.Key):
		if _, ok := a.fairAmount(row.Value, 0); !ok && !strings.Contains(row.Value, "=") || ok && halfAnAmount(row.Value) {
			return "an amount such as 8192 mb,4 vcores"
		}
	case wholeNumberKey.MatchString(row.Key) && !wholeNumber.MatchString(row.Value):
		return "a whole number with no unit"
	case numberKey.MatchString(row.Key) && !isNumber(row.Value):
		return "a number"
	case switchKey.MatchString(row.Key) && !row.setting().isTrue() && !strings.EqualFold(row.Value, "false"):
		return "true or false"
	case row.Queue != "" && capacityValueKey.MatchString(row.Key) && !isAmount && !strings.HasPrefix(row.Value, "[") && !isNumber(strings.TrimSuffix(row.Value, "w")):
		return "a percentage with no sign, a weight or an amount"
	case row.Queue != "" && capacityValueKey.MatchString(row.Key) && row.setting().float() > 100:
		return "a percentage of at most 100"
	}
	return ""
}

// halfAnAmount reports the old form with memory or vcores left out. FairScheduler needs both.
func halfAnAmount(text string) bool {
	text = strings.ToLower(text)
	return !strings.ContainsAny(text, "=%") && strings.Contains(text, "mb") != strings.Contains(text, "vcores")
}

func settingsTooNew(a *audit) {
	for _, feature := range newerFeatures {
		rows := slices.DeleteFunc(a.rowsInUse(), func(row *settingRow) bool { return !feature.pattern.MatchString(row.Key + "=" + row.Value) })
		switch {
		case len(rows) == 0 || rows[0].File == fairXML && a.version.isCDH5() && strings.HasPrefix(feature.since, "2."):
		case a.version.major == 0:
			a.skip("%s, which needs Hadoop %s: give --hadoop-version", feature.name, feature.since)
		case a.version.predates(feature.since):
			v := a.flagRows("too-new", rows[0].Key, rows, "Hadoop %s does not know %s, which came in %s", a.version.text, feature.name, feature.since)
			v.show(fmt.Sprintf("%s that this version %s", words.Plural(len(rows), "setting"), feature.fate))
			v.assumed = append(v.assumed, "the build has no backport of it")
			v.offer(rewrite(rows[0], "removed or rewritten, or Hadoop upgraded", "the file then says what is in force")...)
		}
	}
}
