package analyze

import (
	"fmt"
	"maps"
	"slices"
)

// The files in which Hadoop looks for settings.
const (
	yarnSite    = "yarn-site.xml"
	capacityXML = "capacity-scheduler.xml"
	fairXML     = "fair-scheduler.xml"
)

// A settingRow is a setting, or a marker that says which version of a file a path held.
type settingRow struct {
	Ref    []uint64 `ch:"ref"`
	Marker bool     `ch:"marker"`
	Path   string   `ch:"path"`
	At     int64    `ch:"at"`
	Queue  string   `ch:"queue"`
	Key    string   `ch:"name"`
	Value  string   `ch:"value"`
	File   string   `ch:"file"`
}

const settingColumns = `ref, toBool(type = 'document') AS marker, path, ifNull(toUnixTimestamp64Milli(time), 0) AS at,
	queue, name, fields['value'] AS value, fields['file'] AS file`

// A fileHistory is every version of every configuration file, in the order in which they were stored.
type fileHistory []settingRow

// files is the configuration in force at one moment. An allocation file's keys are "queue/element".
type files struct {
	byKey map[string]*settingRow
	given map[string]bool // by the name of the file that a setting belongs in
}

// inForce picks each path's version: the last written by then, else the last of unknown age, else the first there is.
func (h fileHistory) inForce(moment int64) (sources map[uint64]bool) {
	chosen := map[string]*settingRow{}
	rank := func(marker *settingRow) int64 {
		if marker.At > moment {
			return -marker.At
		}
		return marker.At
	}
	for i := range h {
		if row := &h[i]; row.Marker && (chosen[row.Path] == nil || rank(row) >= rank(chosen[row.Path])) {
			chosen[row.Path] = row
		}
	}
	sources = map[uint64]bool{}
	for _, marker := range chosen {
		sources[marker.Ref[0]] = true
	}
	return sources
}

// at is the configuration at a moment. Where paths disagree, the one read later wins.
func (h fileHistory) at(moment int64) files {
	inForce := h.inForce(moment)
	f := files{byKey: map[string]*settingRow{}, given: map[string]bool{}}
	for i := range h {
		if row := &h[i]; !row.Marker && inForce[row.Ref[0]] {
			f.byKey[row.id()], f.given[row.File] = row, true
		}
	}
	return f
}

func (row *settingRow) id() string {
	if row.File == fairXML {
		return row.Queue + "/" + row.Key
	}
	return row.Key
}

// setting is the row's own value, whether or not it is the one that counts.
func (row *settingRow) setting() value {
	return value{key: row.id(), text: row.Value, file: row.File, source: citation{ref: row.Ref}}
}

// conflicts reports the files, of those now in force, that set one key to different values.
func (h fileHistory) conflicts() []string {
	final := h.at(endOfInput)
	current := map[string]uint64{}
	for _, row := range h {
		if row.Marker {
			current[row.Path] = row.Ref[0]
		}
	}
	found := map[string]string{}
	for _, row := range h {
		winner := final.byKey[row.id()]
		if !row.Marker && winner != nil && winner.Path != row.Path && winner.Value != row.Value && current[row.Path] == row.Ref[0] {
			found[row.Path+winner.Path] = fmt.Sprintf("%s and %s disagree, as on %s; the second was used", row.Path, winner.Path, row.Key)
		}
	}
	return append([]string{}, slices.Sorted(maps.Values(found))...)
}
