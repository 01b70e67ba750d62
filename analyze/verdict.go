package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnscope/internal/model"
)

// maxHolders is as many as anyone reads. The rest are counted.
const maxHolders = 10

// A citation points at a stored record, and in a record of several lines at the one with the needle.
type citation struct {
	ref    []uint64
	needle string
}

// cited is empty for a nil fact, so evidence that may be missing can be cited without a test.
func (f *fact) cited() citation {
	if f == nil {
		return citation{}
	}
	return citation{ref: f.Ref}
}

type status int

const (
	notApplicable status = iota // this scheduler or kind of wait has no such gate
	unknown                     // the evidence cannot say
	passes
	binds
)

// A verdict is one gate's answer.
type verdict struct {
	status status
	// because is a clause: why the gate lets the ask pass, holds it, or cannot be judged.
	because string
	// room is how many more containers a gate that passes would admit.
	room int64
	// final means that the later gates do not apply: they would count the wrong nodes, or are already accounted for.
	final bool

	confidence string
	summary    string
	// scope says which waits with this cause are one incident. If standing, they need not overlap in time.
	scope    string
	standing bool

	arithmetic []string
	evidence   []citation
	holders    []model.Holder
	assumed    []string
	mismatches []string
	// options are alternative lists of fixes, best first, each meant to admit all that is pending.
	options [][]model.Fix
	next    []string
	// limits are what the gate measured, for the picture.
	limits []model.Limit
}

func (v *verdict) bind(because, summary string) {
	v.status, v.because, v.summary, v.room = binds, because, summary, 0
}

func (v *verdict) pass(room int64, because string) {
	v.status, v.room, v.because = passes, room, because
}

func (v *verdict) cannotTell(because string, next ...string) {
	v.status, v.because, v.next = unknown, because, append(v.next, next...)
}

func (v *verdict) show(lines ...string) { v.arithmetic = append(v.arithmetic, lines...) }

// measure records a limit that leaves room.
func (v *verdict) measure(limits ...model.Limit) { v.limits = append(v.limits, limits...) }

// blame records the limit that binds.
func (v *verdict) blame(limits ...model.Limit) {
	for _, limit := range limits {
		limit.Binds = true
		v.measure(limit)
	}
}

func (v *verdict) cite(citations ...citation) {
	for _, c := range citations {
		if len(c.ref) > 0 {
			v.evidence = append(v.evidence, c)
		}
	}
}

func (v *verdict) citeGrant(c *container) {
	if c != nil {
		v.cite(citation{ref: c.Ref})
	}
}

// stated records that YARN itself names this cause.
func (v *verdict) stated(f *fact) {
	v.confidence = model.Stated
	v.cite(f.cited())
}

// suspect records a guess that the verdict rests on.
func (v *verdict) suspect(guess string) {
	v.assumed = append(v.assumed, guess)
	if v.confidence != model.Stated {
		v.confidence = model.Suspected
	}
}

// use records settings that enter the arithmetic: a default is listed as assumed.
func (v *verdict) use(values ...value) {
	for _, setting := range values {
		if !setting.isSet() && setting.text != "" {
			v.assumed = append(v.assumed, fmt.Sprintf("%s = %s (default)", strings.TrimPrefix(setting.key, "/"), setting.text))
		}
		if setting.mismatch != "" {
			v.mismatches = append(v.mismatches, setting.mismatch)
		}
	}
}

// rely records settings that decide the verdict. They are cited, and one whose file was not seen makes it suspected.
func (v *verdict) rely(values ...value) {
	v.use(values...)
	for _, setting := range values {
		v.cite(setting.source)
		if setting.unseen {
			v.suspect(setting.file + " was not given, so its defaults were used")
			v.next = append(v.next, collectFile(setting.file))
		}
	}
}

// hold lists the applications that have what is wanted, largest first.
func (v *verdict) hold(apps []*application, amount func(*application) resources) {
	v.holders = nil
	for _, app := range apps {
		if held := amount(app); held.mb > 0 {
			v.holders = append(v.holders, model.Holder{Application: app.id, MemoryMB: held.mb, VCores: held.vcores})
		}
	}
	slices.SortStableFunc(v.holders, func(a, b model.Holder) int { return cmp.Compare(b.MemoryMB, a.MemoryMB) })
	if len(v.holders) > maxHolders {
		v.show(fmt.Sprintf("%d applications hold it; the %d largest are listed", len(v.holders), maxHolders))
		v.holders = v.holders[:maxHolders]
	}
}

func everything(app *application) resources { return app.used }

// offer adds an option, unless it is empty.
func (v *verdict) offer(fixes ...model.Fix) {
	if len(fixes) > 0 {
		v.options = append(v.options, fixes)
	}
}
