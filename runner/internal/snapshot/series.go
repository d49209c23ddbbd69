// Package snapshot keeps a page as it was during an attempt: its DOM as a file that runs no script and loads nothing,
// its accessibility tree, and a picture of each step. Specs and Playwright suites share it.
package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"retrial/evidence"
	"retrial/evidence/mask"
)

// Page is the way to a page's engine, for one step.
type Page interface {
	// Call runs an engine method in the frame that frames leads to: each is a held iframe element of the one before.
	Call(ctx context.Context, frames []int, method string, argument, result any) error
	// MarkTarget runs the engine's markTarget on the step's target, if it has one, and returns its value.
	MarkTarget(ctx context.Context, verb string) string
	// Screenshot returns a PNG.
	Screenshot(ctx context.Context, fullPage bool) ([]byte, error)
}

const (
	// maxStepBytes bounds the copies of one attempt's steps. Past it, the earliest are dropped.
	maxStepBytes = 32 << 20
	maxFrames    = 20
	maxAriaBytes = 1 << 20
	pageWait     = 5 * time.Second
	// retryWait is short, because time that a retry spends here is time that the first attempt did not give the app.
	retryWait = 2 * time.Second
	// frameWait is short, because a frame that has not loaded does not answer.
	frameWait = time.Second
)

// Series gathers one attempt's snapshots. It is safe for concurrent use.
type Series struct {
	secrets   *mask.Redactor
	now       func() time.Duration
	everyStep bool
	pictures  bool

	mu      sync.Mutex
	taken   map[*evidence.Step]bool
	steps   []*copied
	bytes   int
	dropped int
	failure *copied
	aria    string
	caps    []string
}

// copied is a page at one moment. It is turned into HTML only when the attempt is over, so that steps are not held up.
type copied struct {
	*document
	snapshot *evidence.Snapshot
	step     *evidence.Step
	sum      [sha256.Size]byte
	size     int
}

// New begins the series of an attempt. With everyStep, each step is copied; with pictures, each is photographed too.
func New(everyStep, pictures bool, secrets *mask.Redactor, now func() time.Duration) *Series {
	return &Series{secrets: secrets, now: now, everyStep: everyStep, pictures: pictures, taken: map[*evidence.Step]bool{}}
}

// MayLeave reports whether an action often takes its own target away, so that its step is best taken before the input.
func MayLeave(verb string) bool {
	return slices.Contains([]string{"click", "dblclick", "tap", "press", "drag", "dragAndDrop", "download"}, verb)
}

// Step records a step, unless that has been done. It returns the step's picture, if it took one.
func (s *Series) Step(ctx context.Context, page Page, step *evidence.Step) (png []byte) {
	s.mu.Lock()
	wanted := s.everyStep && !s.taken[step]
	s.mu.Unlock()
	if !wanted {
		return nil
	}
	verb, wait := "mark", retryWait
	if s.pictures {
		verb, wait = "outline", pageWait
		defer page.MarkTarget(context.WithoutCancel(ctx), "clear")
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	outside := page.MarkTarget(ctx, verb) == "outside"
	c, _ := s.copyPage(ctx, page) // a page that is between documents has nothing to show
	if s.pictures && step.Screenshot == "" {
		png, _ = page.Screenshot(ctx, outside)
	}
	if c != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		c.step, s.taken[step] = step, true
		s.keep(c)
	}
	return png
}

// keep adds a step's copy, which costs nothing when the page is as it was at the step before.
func (s *Series) keep(c *copied) {
	if n := len(s.steps); n > 0 && s.steps[n-1].sum == c.sum {
		before := s.steps[n-1]
		c.document, before.size, s.bytes = before.document, 0, s.bytes-before.size
	}
	s.steps, s.bytes = append(s.steps, c), s.bytes+c.size
	for s.bytes > maxStepBytes && len(s.steps) > 1 {
		s.bytes -= s.steps[0].size
		s.steps[0], s.steps = nil, s.steps[1:]
		s.dropped++
	}
}

// AtFailure records the page on which the attempt failed, with its accessibility tree. Only the first failure counts.
func (s *Series) AtFailure(ctx context.Context, page Page) {
	s.mu.Lock()
	done := s.failure != nil
	s.mu.Unlock()
	if done {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, pageWait)
	defer cancel()
	page.MarkTarget(ctx, "mark")
	c, err := s.copyPage(ctx, page)
	var aria struct{ Value string }
	if err == nil {
		_ = page.Call(ctx, nil, "ariaSnapshot", map[string]int{"budget": 0}, &aria) // the DOM has all that it would say
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure, s.aria = c, aria.Value
}

func (s *Series) copyPage(ctx context.Context, page Page) (*copied, error) {
	at, hash := s.now(), sha256.New()
	c, frames := &copied{}, 0
	var copyFrame func(ctx context.Context, path []int) (*document, error)
	copyFrame = func(ctx context.Context, path []int) (*document, error) {
		var text string
		d := &document{}
		if err := page.Call(ctx, path, "copyDocument", nil, &text); err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(text), d); err != nil {
			return nil, err
		}
		hash.Write(d.Root)
		c.size += len(text)
		for _, secret := range d.Secrets {
			if len(secret) >= leastSecret {
				s.secrets.Add(secret)
			}
		}
		if d.Cut {
			s.noteCap("a page was too large or too deep to be copied whole: its snapshot lacks the rest")
		}
		for _, id := range d.Frames {
			if frames++; frames > maxFrames {
				s.noteCap(fmt.Sprintf("a snapshot holds at most %d frames: the others are blank", maxFrames))
				break
			}
			inFrame, cancel := context.WithTimeout(ctx, frameWait)
			child, _ := copyFrame(inFrame, append(slices.Clip(path), id)) // one that does not answer says so in the file
			cancel()
			d.children = append(d.children, child)
		}
		return d, nil
	}
	d, err := copyFrame(ctx, nil)
	if err != nil {
		return nil, err
	}
	c.document, c.sum = d, [sha256.Size]byte(hash.Sum(nil))
	c.snapshot = &evidence.Snapshot{URL: d.URL, Width: d.Width, Height: d.Height, AtMS: at.Milliseconds()}
	return c, nil
}

// leastSecret is the length from which a field's secret is masked elsewhere too. One digit of a code is not.
const leastSecret = 4

func (s *Series) noteCap(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.caps, text) {
		s.caps = append(s.caps, text)
	}
}

// Finish turns the copies into files, and points each step at its own. It returns the failure's snapshot, which may be
// nil, and notes of what was left out.
func (s *Series) Finish() (failure *evidence.Snapshot, files []evidence.Attachment, caps []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := newRenderer(s.secrets.Mask)
	names := map[[sha256.Size]byte]string{}
	write := func(c *copied, name string) *evidence.Snapshot {
		if names[c.sum] == "" {
			names[c.sum] = name
			files = append(files, evidence.Attachment{Name: name, Data: []byte(r.render(c.document))})
		}
		c.snapshot.File = names[c.sum]
		return c.snapshot
	}
	caps = s.caps
	if s.failure != nil {
		failure = write(s.failure, evidence.FailurePageFile)
	}
	if aria := s.secrets.Mask(s.aria); aria != "" {
		if len(aria) > maxAriaBytes {
			aria, caps = aria[:maxAriaBytes], append(caps, "the accessibility snapshot was cut at "+humanize.IBytes(maxAriaBytes))
		}
		files = append(files, evidence.Attachment{Name: evidence.FailureAriaFile, Data: []byte(aria + "\n")})
	}
	for i, c := range s.steps {
		c.step.Snapshot = write(c, fmt.Sprintf("page-%d.html", s.dropped+i+1))
	}
	if s.dropped > 0 {
		caps = append(caps, fmt.Sprintf("the first %s no snapshot: an attempt's snapshots are capped at %s",
			english.Plural(s.dropped, "step has", "steps have"), humanize.IBytes(maxStepBytes)))
	}
	return failure, files, caps
}
