package analyze

import (
	"cmp"
	"math"
)

// resources is an amount of memory, in MiB, and vcores.
type resources struct{ mb, vcores int64 }

// unlimited stands for no limit, and leaves room for adding to it.
const unlimited = math.MaxInt64 >> 12

func amountOf(mb, vcores *int64) resources {
	var r resources
	if mb != nil {
		r.mb = *mb
	}
	if vcores != nil {
		r.vcores = *vcores
	}
	return r
}

func (r resources) plus(o resources) resources  { return resources{r.mb + o.mb, r.vcores + o.vcores} }
func (r resources) minus(o resources) resources { return resources{r.mb - o.mb, r.vcores - o.vcores} }
func (r resources) times(n int64) resources     { return resources{r.mb * n, r.vcores * n} }

func (r resources) atMost(o resources) resources {
	return resources{min(r.mb, o.mb), min(r.vcores, o.vcores)}
}

func (r resources) atLeast(o resources) resources {
	return resources{max(r.mb, o.mb), max(r.vcores, o.vcores)}
}

// scaled multiplies and rounds down. Hadoop keeps its fractions as 32-bit floats, which can cost a step at a boundary.
func (r resources) scaled(by float32) resources {
	return resources{int64(float64(r.mb) * float64(by)), int64(float64(r.vcores) * float64(by))}
}

// scaledUp multiplies and rounds up to a multiple of step. Like Hadoop, it takes memory down to a whole MB first.
func (r resources) scaledUp(by float32, step resources) resources {
	return resources{int64(float64(r.mb)*float64(by) + 0.5), int64(math.Ceil(float64(r.vcores)*float64(by) - 1e-4))}.up(step)
}

func (r resources) up(step resources) resources {
	return resources{roundUp(r.mb, step.mb), roundUp(r.vcores, step.vcores)}
}

func (r resources) down(step resources) resources {
	return resources{r.mb / max(step.mb, 1) * max(step.mb, 1), r.vcores / max(step.vcores, 1) * max(step.vcores, 1)}
}

func roundUp(value, step int64) int64 {
	step = max(step, 1)
	return (value + step - 1) / step * step
}

// A calculator compares resources as the scheduler does: by memory alone, or by both dimensions.
type calculator struct {
	vcores  bool
	cluster resources
}

func (c calculator) fits(size, in resources) bool {
	return size.mb <= in.mb && (!c.vcores || size.vcores <= in.vcores)
}

// count is how many containers of a size fit in an amount.
func (c calculator) count(size, in resources) int64 {
	n := in.mb / max(size.mb, 1)
	if c.vcores && size.vcores > 0 {
		n = min(n, in.vcores/size.vcores)
	}
	return max(n, 0)
}

// compare orders by the larger share of the cluster, then by the other. So "less" is not "fits".
func (c calculator) compare(a, b resources) int {
	if !c.vcores {
		return cmp.Compare(a.mb, b.mb)
	}
	shares := func(r resources) (larger, smaller float64) {
		mb, vcores := float64(r.mb)/float64(max(c.cluster.mb, 1)), float64(r.vcores)/float64(max(c.cluster.vcores, 1))
		return max(mb, vcores), min(mb, vcores)
	}
	aLarger, aSmaller := shares(a)
	bLarger, bSmaller := shares(b)
	return cmp.Or(cmp.Compare(aLarger, bLarger), cmp.Compare(aSmaller, bSmaller))
}

func (c calculator) larger(a, b resources) resources {
	if c.compare(a, b) >= 0 {
		return a
	}
	return b
}

func (c calculator) smaller(a, b resources) resources {
	if c.compare(a, b) <= 0 {
		return a
	}
	return b
}

// ratio is how many times b it takes to cover a.
func (c calculator) ratio(a, b resources) float64 {
	ratio := float64(a.mb) / float64(max(b.mb, 1))
	if c.vcores {
		ratio = max(ratio, float64(a.vcores)/float64(max(b.vcores, 1)))
	}
	return ratio
}

func divideUp(r resources, n int64) resources {
	return resources{(r.mb + n - 1) / n, (r.vcores + n - 1) / n}
}

func (r resources) in(vcores bool) int64 {
	if vcores {
		return r.vcores
	}
	return r.mb
}
