package attempt

// capped is a list that keeps its first quarter, and its latest entries in the rest of its room.
type capped[T any] struct {
	limit   int
	entries []T
	dropped int
}

func (c *capped[T]) add(entry T) {
	if len(c.entries) < c.limit {
		c.entries = append(c.entries, entry)
		return
	}
	c.entries[c.oldest()] = entry
	c.dropped++
}

// oldest is the index of the oldest entry in the part that is overwritten in turn.
func (c *capped[T]) oldest() int {
	head := c.limit / 4
	return head + c.dropped%(c.limit-head)
}

// list returns the entries in order. It is never nil.
func (c *capped[T]) list() []T {
	list := make([]T, 0, len(c.entries))
	if c.dropped == 0 {
		return append(list, c.entries...)
	}
	head, oldest := c.limit/4, c.oldest()
	return append(append(append(list, c.entries[:head]...), c.entries[oldest:]...), c.entries[head:oldest]...)
}
