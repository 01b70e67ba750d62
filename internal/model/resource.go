package model

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseAmount reads YARN's "<memory:2048, vCores:1>", or a bare number of MB.
// Other resource types, and the two maxima that EMR adds, are passed over.
func ParseAmount(text string) (Amount, error) {
	var amount Amount
	if !strings.HasPrefix(text, "<") {
		mb, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return amount, fmt.Errorf("%q is not an amount of memory", text)
		}
		return Amount{MemoryMB: Some(mb)}, nil
	}
	for part := range strings.SplitSeq(strings.Trim(text, "<>"), ",") {
		name, value, _ := strings.Cut(part, ":")
		var into *Optional
		switch strings.TrimSpace(name) {
		case "memory":
			into = &amount.MemoryMB
		case "vCores":
			into = &amount.VCores
		default:
			continue
		}
		number, err := strconv.ParseInt(strings.TrimSpace(value), 10, 64)
		if err != nil {
			return Amount{}, fmt.Errorf("%q in %s is not a 64-bit number", value, text)
		}
		*into = Some(number)
	}
	return amount, nil
}
