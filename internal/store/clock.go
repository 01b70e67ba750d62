package store

import (
	"sync"
	"time"
)

// A clock hands out Unix milliseconds that never repeat, so writes of one process are ordered.
type clock struct {
	mu   sync.Mutex
	last int64
}

// take reserves n consecutive stamps and returns the first.
func (c *clock) take(n int) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	first := max(time.Now().UnixMilli(), c.last+1)
	c.last = first + int64(n) - 1
	return first
}
