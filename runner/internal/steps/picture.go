package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"retrial/evidence"
	"retrial/runner/internal/page"
	"retrial/runner/internal/visual"
	"retrial/specs"
)

// firstPicture is where a step's toHaveScreenshot stands among its matchers: after all others.
func firstPicture(s *step) int {
	if i := slices.IndexFunc(s.Matchers, func(m specs.Matcher) bool { return m.Picture != nil }); i >= 0 {
		return i
	}
	return len(s.Matchers)
}

func (a *activeAttempt) expectPicture(ctx context.Context, s *step, m specs.Matcher) error {
	check := a.pictureCheck(s, *m.Picture)
	if a.Baselines.Update {
		a.settle(ctx, s)
		if d := a.Recorder.Navigation(a.page.ID()).Document; d.IsBroken() {
			return &failure{kind: "error-page", received: d.String(), message: "no baseline is taken from an error page: " + d.String()}
		}
	}
	var files []visual.File
	err := a.await(ctx, s, a.StepTimeout, func(ctx context.Context) (err error) {
		files, err = a.Baselines.Run(ctx, check)
		return err
	})
	for _, file := range files {
		a.Recorder.Attach(evidence.Attachment{Name: file.Name, Data: file.Data})
	}
	if err == nil {
		return a.checkDocument(ctx, s, []page.Matcher{{Name: m.Name}})
	}
	if unusable, ok := errors.AsType[*visual.BaselineError](err); ok {
		return invalid("%v", unusable)
	}
	f, worded := errors.AsType[*failure](refused(err, s.Target))
	if !worded {
		return err
	}
	f.expected = m.String()
	switch {
	case f.kind == page.Mismatch:
		f.message = fmt.Sprintf("expected %s %s, got %s", subject(s.Target), f.expected, f.received)
	case f.kind == page.Unstable && f.received != "":
		f.message = f.received
	}
	return f
}

func (a *activeAttempt) pictureCheck(s *step, want specs.Picture) visual.Check {
	shot := page.Shot{Target: a.inspected(s), FullPage: want.FullPage}
	for _, mask := range want.Mask {
		shot.Masks = append(shot.Masks, a.locator(&mask))
	}
	return visual.Check{
		Picture: want, Path: visual.Path(s.File, want.Name, a.Test.Browser, a.Test.Device),
		Take: func(ctx context.Context) (page.Picture, error) { return page.TakePicture(ctx, a.page, shot) },
	}
}
