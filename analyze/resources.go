package analyze

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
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

// memory is an amount of MiB to be printed with its unit.
type memory int64

// say is Sprintf for arithmetic. It prints resources and memory for %v, with vcores only where they
// count, and all in one unit so that the line can be checked by eye.
func (c calculator) say(format string, args ...any) string {
	gib, large := true, false
	for _, arg := range args {
		if mb, ok := memoryIn(arg); ok && mb < unlimited {
			gib, large = gib && mb%1024 == 0, large || mb >= 10<<10
		}
	}
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = arg
		mb, ok := memoryIn(arg)
		if !ok {
			continue
		}
		text := grouped(mb) + " MB"
		if mb >= unlimited {
			text = "any memory"
		} else if gib && large {
			text = grouped(mb/1024) + " GiB"
		}
		if r, ok := arg.(resources); ok && c.vcores && r.vcores < unlimited {
			text += " / " + plural(r.vcores, "vcore")
		}
		shown[i] = text
	}
	return fmt.Sprintf(format, shown...)
}

func memoryIn(arg any) (int64, bool) {
	switch value := arg.(type) {
	case resources:
		return value.mb, true
	case memory:
		return int64(value), true
	}
	return 0, false
}

func grouped(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(int64(n)) + " " + noun
}

// decimal prints a setting's value without float noise.
func decimal(value float64) string {
	return strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
}

func percent(fraction float32) string { return decimal(float64(fraction)*100) + "%" }

func itoa(n int64) string { return strconv.FormatInt(n, 10) }
