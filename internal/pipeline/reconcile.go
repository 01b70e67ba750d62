package pipeline

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"yarnscope/internal/model"
)

// A waitKey tells a wait from all others, and does not change while it lasts.
type waitKey struct {
	kind, application, ask string
	since                  int64
}

func keyOf(f *model.Finding, w model.Wait) waitKey {
	key := waitKey{kind: f.Kind, application: w.Application, ask: w.Ask}
	if w.Since != nil && (f.Kind != model.KindRisk || w.Until != nil) { // a state of the cluster is dated by the last look at it
		key.since = w.Since.Unix()
	}
	if w.Application == "" || w.Since == nil || w.Until != nil && w.Until.Equal(*w.Since) {
		key.kind += " " + f.Cause // too little else tells it apart
	}
	return key
}

// reconcile works out how to change the stored findings to agree with an analysis, which left out the
// waits that ended before settled. A finding keeps its id for as long as it shares a wait with what was stored.
func reconcile(stored, fresh []model.Finding, settled time.Time) (changed, dropped []model.Finding) {
	byWait, byID := map[waitKey]*model.Finding{}, map[string]*model.Finding{}
	for i := range stored {
		byID[stored[i].ID] = &stored[i]
		for _, w := range stored[i].Waits {
			byWait[keyOf(&stored[i], w)] = &stored[i]
		}
	}
	// An id that is found again outranks a shared wait, so that no two findings get one id.
	heirs, before := map[*model.Finding]bool{}, make([]*model.Finding, len(fresh))
	for i, f := range fresh {
		if before[i] = byID[f.ID]; before[i] != nil {
			heirs[before[i]] = true
		}
	}
	for i, f := range fresh {
		for _, w := range f.Waits {
			if old := byWait[keyOf(&f, w)]; before[i] == nil && old != nil && !heirs[old] {
				before[i], heirs[old] = old, true
			}
		}
		if old := before[i]; old != nil {
			if f.ID, f.FoundAt = old.ID, old.FoundAt; f.Kind == model.KindRisk && f.Until == nil && old.Until == nil {
				f.Since, f.Waits = old.Since, old.Waits
			}
			if f = withWaits(f, append(settledWaits(old, settled), f.Waits...)); same(&f, old) {
				continue
			}
		}
		changed = append(changed, f)
	}
	current := map[waitKey]bool{}
	for _, f := range fresh {
		for _, w := range f.Waits {
			current[keyOf(&f, w)] = true
		}
	}
	for i := range stored {
		if old := &stored[i]; !heirs[old] && (old.Until == nil || !old.Until.Before(settled)) {
			if waits := outlasting(old, settled, current); len(waits) == 0 {
				dropped = append(dropped, *old)
			} else if f := withWaits(*old, waits); !same(&f, old) {
				changed = append(changed, f)
			}
		}
	}
	return changed, dropped
}

// outlasting returns the waits that stay of a finding which an analysis did not find again. After one that read
// everything, none does. Otherwise what was seen stays on record, and what was open ends where it was last seen.
func outlasting(f *model.Finding, settled time.Time, current map[waitKey]bool) (waits []model.Wait) {
	for _, w := range f.Waits {
		if settled.IsZero() || current[keyOf(f, w)] {
			continue
		}
		if w.Until == nil && w.Since != nil {
			w.Until = new(w.Since.Add(time.Duration(w.WaitedSeconds) * time.Second))
		}
		waits = append(waits, w)
	}
	return waits
}

func settledWaits(f *model.Finding, settled time.Time) []model.Wait {
	return slices.DeleteFunc(slices.Clone(f.Waits), func(w model.Wait) bool { return w.Until == nil || !w.Until.Before(settled) })
}

// withWaits returns a finding that is of these waits.
func withWaits(f model.Finding, waits []model.Wait) model.Finding {
	if slices.Equal(waits, f.Waits) {
		return f
	}
	f.Waits, f.Applications, f.Since, f.Until, f.WaitedSeconds = waits, []string{}, nil, nil, 0
	open := false
	for _, w := range waits {
		if w.Since != nil && (f.Since == nil || w.Since.Before(*f.Since)) {
			f.Since = w.Since
		}
		if open = open || w.Until == nil; w.Until != nil && (f.Until == nil || w.Until.After(*f.Until)) {
			f.Until = w.Until
		}
		if w.Application != "" {
			f.Applications = append(f.Applications, w.Application)
		}
		if w.Queue != f.Queue {
			f.Queue = ""
		}
		if w.User != f.User {
			f.User = ""
		}
		f.WaitedSeconds = max(f.WaitedSeconds, w.WaitedSeconds)
	}
	if open {
		f.Until = nil
	}
	slices.SortFunc(f.Applications, cmp.Compare)
	f.Applications = slices.Compact(f.Applications)
	return f
}

func same(a, b *model.Finding) bool {
	text := func(f *model.Finding) string {
		encoded, _ := json.Marshal([]any{f, f.Picture}) // they hold nothing that JSON cannot
		return string(encoded)
	}
	return text(a) == text(b)
}
