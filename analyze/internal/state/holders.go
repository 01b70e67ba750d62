package state

import (
	"slices"

	"yarnscope/analyze/internal/scheduler"
)

// maxHolders is as many as anyone reads. The rest are counted.
const maxHolders = 10

// A Holder is an application that has what another waits for.
type Holder struct {
	Application *Application
	Held        scheduler.Resources
}

// Holders are the largest of those who hold something, largest first, and the number of them all.
type Holders struct {
	Largest []Holder
	Count   int
}

// Without leaves out an application: the one that waits is not its own holder.
func (h Holders) Without(id string) Holders {
	if i := slices.IndexFunc(h.Largest, func(holder Holder) bool { return holder.Application.ID == id }); i >= 0 {
		return Holders{slices.Concat(h.Largest[:i], h.Largest[i+1:]), h.Count - 1}
	}
	return h
}

// HoldersAmong ranks applications by the memory of what each holds.
func HoldersAmong(apps []*Application, held func(*Application) scheduler.Resources) (h Holders) {
	for _, app := range apps {
		amount := held(app)
		if amount.MB <= 0 || app.ID == "" {
			continue
		}
		h.Count++
		rank := len(h.Largest)
		for rank > 0 && h.Largest[rank-1].Held.MB < amount.MB {
			rank--
		}
		if rank < maxHolders {
			h.Largest = slices.Insert(h.Largest[:min(len(h.Largest), maxHolders-1)], rank, Holder{app, amount})
		}
	}
	return h
}

// Holders returns those of some applications who have any of a dimension.
func (c *Cluster) Holders(among *Usage, of scheduler.Dimension) Holders {
	return among.holdersOf(of, func(app *Application) scheduler.Resources {
		if app.Used.Get(of) <= 0 {
			return scheduler.Resources{}
		}
		return app.Used
	})
}

// AMHolders returns those of some applications who count against an AM limit.
func (c *Cluster) AMHolders(among *Usage) Holders {
	return among.holdersOf("", c.AMCharge)
}

// holdersOf takes the empty dimension for AMs.
func (u *Usage) holdersOf(dimension scheduler.Dimension, held func(*Application) scheduler.Resources) Holders {
	if u == nobody { // which is shared
		return Holders{}
	}
	return remember(&u.holders, dimension, func() Holders { return HoldersAmong(u.Holding, held) })
}
