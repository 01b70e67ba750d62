package analyze

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A configFile is one configuration file as it is now.
type configFile struct {
	path string
	role string // the file that it stands for, such as yarn-site.xml, whatever it is called
	rows []*settingRow
}

// A deployment is configuration files that could be in force together.
type deployment []*configFile

// current returns the files now in force, in the order in which they were read.
func (h fileHistory) current() []*configFile {
	inForce, bySource := h.inForce(endOfInput), map[uint64]*configFile{}
	var all []*configFile
	for i := range h {
		row := &h[i]
		// A yarn-site.xml that sets nothing still shows that the defaults hold.
		if !inForce[row.Ref[0]] || row.Marker && path.Base(row.Path) != yarnSite {
			continue
		}
		if bySource[row.Ref[0]] == nil {
			bySource[row.Ref[0]] = &configFile{path: row.Path}
			all = append(all, bySource[row.Ref[0]])
		}
		if !row.Marker {
			bySource[row.Ref[0]].rows = append(bySource[row.Ref[0]].rows, row)
		}
	}
	for _, file := range all {
		file.role = file.guessRole()
	}
	return all
}

// guessRole goes by the file's name, else by where most of its keys belong.
func (c *configFile) guessRole() string {
	if name := path.Base(c.path); name == yarnSite || name == capacityXML {
		return name
	}
	votes, role := map[string]int{}, ""
	for _, row := range c.rows {
		if votes[row.File]++; votes[row.File] > votes[role] {
			role = row.File
		}
	}
	return role
}

// rivals reports whether two files are different versions of the same thing.
func (c *configFile) rivals(other *configFile) bool {
	if c.role != other.role {
		return false
	}
	own, theirs := deployment{c}.files(), deployment{other}.files()
	for id, row := range own.byKey {
		if same := theirs.byKey[id]; same != nil && same.Value != row.Value {
			return true
		}
	}
	return c.role == fairXML
}

// deploymentOf takes, of files in order of preference, each that is no rival of one already taken.
func deploymentOf(preferred []*configFile) deployment {
	var d deployment
	for _, file := range preferred {
		if !slices.Contains(d, file) && !slices.ContainsFunc(d, file.rivals) {
			d = append(d, file)
		}
	}
	slices.SortStableFunc(d, func(a, b *configFile) int { return cmp.Compare(a.path, b.path) })
	return d
}

// hasUsualName tells a file that Hadoop would load from a sample or a backup beside it.
func (c *configFile) hasUsualName() bool { return path.Base(c.path) == c.role }

// deployed is the configuration in force: of rivals, the one with the usual name, else the one read later.
func (h fileHistory) deployed() deployment {
	all := h.current()
	slices.Reverse(all)
	usual := slices.DeleteFunc(slices.Clone(all), func(c *configFile) bool { return !c.hasUsualName() })
	return deploymentOf(append(usual, all...))
}

// deployments puts every file into one, with the files of its own folder where there is a choice.
func (h fileHistory) deployments() []deployment {
	all := h.current()
	slices.SortStableFunc(all, func(a, b *configFile) int { return cmp.Compare(a.path, b.path) })
	// Nothing says which files go with one of several variants in a folder, unless they have their usual names.
	isVariant := func(file *configFile) bool {
		return !file.hasUsualName() && slices.ContainsFunc(all, func(c *configFile) bool {
			return c != file && path.Dir(c.path) == path.Dir(file.path) && c.rivals(file)
		})
	}
	settled := slices.DeleteFunc(slices.Clone(all), isVariant)
	var found []deployment
	for _, file := range all {
		company := settled
		if !slices.Contains(settled, file) {
			company = slices.DeleteFunc(slices.Clone(settled), func(c *configFile) bool { return !c.hasUsualName() })
		}
		beside := slices.DeleteFunc(slices.Clone(company), func(c *configFile) bool { return path.Dir(c.path) != path.Dir(file.path) })
		d := deploymentOf(slices.Concat([]*configFile{file}, beside, company))
		if !slices.ContainsFunc(found, func(other deployment) bool { return slices.Equal(d, other) }) {
			found = append(found, d)
		}
	}
	return found
}

func (d deployment) rows() []*settingRow {
	var rows []*settingRow
	for _, file := range d {
		rows = append(rows, file.rows...)
	}
	return rows
}

// files resolves the settings as the RM would: CapacityScheduler loads its own file over
// yarn-site.xml, and a key in a file that is not read for it does not count.
func (d deployment) files() files {
	f := files{byKey: map[string]*settingRow{}, given: map[string]bool{}}
	f.given[yarnSite] = slices.ContainsFunc(d, func(file *configFile) bool { return file.role == yarnSite })
	for _, overriding := range []bool{false, true} {
		class := f.byKey[keyScheduler]
		loaded := class == nil || strings.HasSuffix(class.Value, capacityScheduler)
		for _, file := range d {
			for _, row := range file.rows {
				if (file.role == capacityXML) == overriding && !misplaced(row) && (!overriding || loaded || row.File == capacityXML) {
					f.byKey[row.id()] = row
					f.given[row.File] = f.given[row.File] || row.File != yarnSite || path.Base(file.path) != capacityXML
				}
			}
		}
	}
	return f
}

var (
	// Of the keys of yarn-site.xml, CapacityScheduler reads these from its own file too.
	readByCapacityScheduler = regexp.MustCompile(`^yarn\.(?:scheduler\.m(?:in|ax)imum-allocation|resourcemanager\.monitor\.capacity\.|resource-types\.)`)
	notReadByYARN           = regexp.MustCompile(`^(?:(?:mapred|hdfs|hive|tez)-site\.xml|spark-defaults\.conf|fair-scheduler\.xml)$`)
)

// misplaced reports whether a key is in a file from which YARN does not read it.
func misplaced(row *settingRow) bool {
	name := path.Base(row.Path)
	if name == capacityXML {
		return row.File == yarnSite && !readByCapacityScheduler.MatchString(row.Key)
	}
	return (row.File == yarnSite || row.File == capacityXML) && notReadByYARN.MatchString(name)
}
