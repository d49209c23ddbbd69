package steps

import (
	"context"
	"errors"
	"fmt"
	"os"

	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/page"
)

// MaxDownload is the size at which a download is cancelled.
const MaxDownload = 50 << 20

func (a *activeAttempt) download(ctx context.Context, s *step) error {
	n := a.Stage.downloadCount()
	outcome, err := a.input(ctx, s)
	if err != nil {
		return err
	}
	until := func(ready func() bool) func(context.Context) error {
		return func(ctx context.Context) error { return a.Recorder.Await(ctx, ready) }
	}
	limit := a.StepTimeout
	if outcome.Download != "" {
		limit = a.NavigationTimeout
	}
	var f *failure
	err = a.await(ctx, s, limit, until(func() bool { return a.Stage.downloadCount() > n }))
	if errors.As(orTimeout(err, "no-download", "no download began"), &f) {
		f.loading = attempt.Shorten(outcome.Download, 200)
		return f
	} else if err != nil {
		return err
	}
	err = a.await(ctx, s, a.NavigationTimeout, until(func() bool { return a.Stage.download(n).end != nil }))
	d := a.Stage.download(n)
	switch {
	case errors.As(orTimeout(err, "download", "the download did not finish"), &f):
		f.loading = d.URL
		return f
	case err != nil:
		return err
	case d.end.TooLarge:
		a.Recorder.Warn(fmt.Sprintf("the download %s was cancelled at the cap of %d MB", d.Filename, MaxDownload>>20))
	case d.end.Error != "":
		return &failure{kind: "download", message: "the download of " + d.Filename + " failed: " + d.end.Error, received: d.end.Error, cutOff: true}
	default:
		a.Recorder.AttachNext(d.Filename, evidence.Attachment{Path: d.end.Path})
	}
	if want := s.Download.Filename; want != nil {
		if err := a.equals("the file's name", d.Filename, *want); err != nil {
			return err
		}
	}
	if s.Download.Contains == nil {
		return nil
	}
	content, err := os.ReadFile(d.end.Path)
	if err != nil {
		return &failure{kind: page.Invalid, harness: true, message: "the content of " + d.Filename +
			" cannot be checked: it passed the size cap, or is on a remote browser's machine"}
	}
	return a.contains("the file", string(content), *s.Download.Contains)
}
