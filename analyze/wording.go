package analyze

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"yarnscope/internal/words"
)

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
		text := words.Grouped(mb) + " MB"
		if mb >= unlimited {
			text = "any memory"
		} else if gib && large {
			text = words.Grouped(mb/1024) + " GiB"
		}
		if r, ok := arg.(resources); ok && c.vcores && r.vcores < unlimited {
			text += " / " + words.Plural(r.vcores, "vcore")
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

// decimal prints a setting's value without float noise.
func decimal(value float64) string {
	return strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
}

func percent(fraction float32) string { return decimal(float64(fraction)*100) + "%" }

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

func isAre(n int64) string {
	if n == 1 {
		return "is"
	}
	return "are"
}

func capitalize(text string) string {
	if text != "" && text[0] >= 'a' && text[0] <= 'z' {
		return string(text[0]-'a'+'A') + text[1:]
	}
	return text
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }
