package evidence

import (
	"slices"
	"sync"
	"time"
)

const (
	maxBufferBytes  = 4 << 20
	maxBufferFrames = 600
)

// FrameBuffer holds an attempt's screencast frames in bounded memory. When it is full it thins the older part, so the end,
// where the failure is, keeps every frame. The zero value is ready, and it is safe for concurrent use.
type FrameBuffer struct {
	mu      sync.Mutex
	frames  []frame
	bytes   int
	end     time.Duration
	dropped int
}

type frame struct {
	jpeg []byte
	at   time.Duration
}

// Add appends what the page showed from a time on, counted from the attempt's start. The buffer keeps the slice.
func (b *FrameBuffer) Add(jpeg []byte, at time.Duration) {
	if len(jpeg) == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	at = max(at, 0)
	if n := len(b.frames); n > 0 {
		at = max(at, b.frames[n-1].at)
	}
	b.frames = append(b.frames, frame{jpeg, at})
	b.bytes += len(jpeg)
	for len(b.frames) > 1 && (b.bytes > maxBufferBytes || len(b.frames) > maxBufferFrames) {
		i := b.mostRedundant()
		b.bytes -= len(b.frames[i].jpeg)
		b.frames = slices.Delete(b.frames, i, i+1)
		b.dropped++
	}
}

// End says until when the last frame was on show.
func (b *FrameBuffer) End(at time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.end = at
}

// mostRedundant picks, in the older half, the frame whose loss leaves the shortest gap.
func (b *FrameBuffer) mostRedundant() int {
	best := 0
	gap := func(i int) time.Duration { return b.frames[i+1].at - b.frames[i-1].at }
	for i := 1; i <= (len(b.frames)-1)/2; i++ {
		if best == 0 || gap(i) < gap(best) {
			best = i
		}
	}
	return best
}

// contents returns the frames so far, when they end, and how many were thinned out. A nil buffer has none.
func (b *FrameBuffer) contents() (frames []frame, end time.Duration, dropped int) {
	if b == nil {
		return nil, 0, 0
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.frames), b.end, b.dropped
}
