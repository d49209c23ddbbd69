package page

import (
	"context"
	"time"
)

// Banners are things that may stand in a step's way at any time, such as a request to accept cookies.
type Banners struct {
	Buttons []*Locator // a click on one dismisses its banner
	// Dismissed is told of each click, by the index of its button.
	Dismissed func(button int)
}

type bannersKey struct{}

// WithBanners has every wait under the context dismiss a banner that is in its way.
func WithBanners(ctx context.Context, banners Banners) context.Context {
	return context.WithValue(ctx, bannersKey{}, banners)
}

const (
	// bannerWait is how long a page may wait on our behalf before we look for a banner.
	bannerWait = 250 * time.Millisecond
	// bannerClick is how long a banner's button may take to become ready.
	bannerClick = time.Second
)

// dismissBanners clicks the buttons of banners that may be why a look failed. Any banner can cover an element. Only
// a dialog can put one out of reach in other ways, by hiding the rest of the page from roles and from the focus.
func (w *wait) dismissBanners(failed answer) {
	if failed.Kind != Obscured && failed.Kind != Missing && failed.Kind != Unfit {
		return
	}
	ctx := WithBanners(w.ctx, Banners{})
	for i, button := range w.banners.Buttons {
		look := newWait(ctx, w.page, button)
		look.deadline = time.Now()
		shown, way, err := look.look("banner", request{})
		if err != nil || shown.Kind != "" || failed.Kind != Obscured && !shown.InDialog && len(way.hops) == 0 {
			continue
		}
		held := &Locator{Kind: "held", Value: Pattern{Text: shown.Value}, Frame: frameAround(button)}
		briefly, cancel := context.WithTimeout(ctx, bannerClick)
		// If the click fails, the step's own failure says what was in its way.
		if _, err := Act(briefly, w.page, held, Action{Verb: "click"}); err == nil {
			w.banners.Dismissed(i)
		}
		cancel()
	}
}
