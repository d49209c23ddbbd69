package evidence

import (
	"slices"
	"sync"
	"time"
)

const (
	maxReelBytes  = 4 << 20
	maxReelFrames = 600
)

// Reel holds an attempt's screencast frames in bounded memory. When it is full it thins the older part, so the end,
// where the failure is, keeps every frame. The zero value is ready, and it is safe for concurrent use.
type Reel struct {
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

// Add appends what the page showed from a time on, counted from the attempt's start. The reel keeps the slice.
func (r *Reel) Add(jpeg []byte, at time.Duration) {
	if len(jpeg) == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	at = max(at, 0)
	if n := len(r.frames); n > 0 {
		at = max(at, r.frames[n-1].at)
	}
	r.frames = append(r.frames, frame{jpeg, at})
	r.bytes += len(jpeg)
	for len(r.frames) > 1 && (r.bytes > maxReelBytes || len(r.frames) > maxReelFrames) {
		i := r.leastMissed()
		r.bytes -= len(r.frames[i].jpeg)
		r.frames = slices.Delete(r.frames, i, i+1)
		r.dropped++
	}
}

// End says until when the last frame was on show.
func (r *Reel) End(at time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.end = at
}

// leastMissed picks, in the older half, the frame whose loss leaves the shortest gap.
func (r *Reel) leastMissed() int {
	best := 0
	gap := func(i int) time.Duration { return r.frames[i+1].at - r.frames[i-1].at }
	for i := 1; i <= (len(r.frames)-1)/2; i++ {
		if best == 0 || gap(i) < gap(best) {
			best = i
		}
	}
	return best
}

// cut returns the frames so far, when they end, and how many were thinned out. A nil reel has none.
func (r *Reel) cut() (frames []frame, end time.Duration, dropped int) {
	if r == nil {
		return nil, 0, 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.frames), r.end, r.dropped
}
