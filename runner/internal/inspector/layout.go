package inspector

import "retrial/runner/internal/driver"

// screen is the room that there is for windows, and how much of a browser's window is not its page.
type screen struct {
	Free                    driver.Rectangle
	FrameWidth, FrameHeight int
}

// layout is where the two windows go.
type layout struct {
	page, toolbar driver.Rectangle
	zoom          float64 // at which the page fits its window
}

// The toolbar is a column beside the page or a strip below it. No browser makes a window narrower than narrowestWindow.
const (
	columnWidth     = 420
	stripHeight     = 160
	narrowestWindow = 520
)

// arrange puts the toolbar where it leaves the page larger. The two never overlap, since a click on one would hide
// the other.
func (s screen) arrange(width, height int) layout {
	fit := func(roomWidth, roomHeight int) (driver.Rectangle, float64) {
		zoom := min(1, float64(roomWidth-s.FrameWidth)/float64(width), float64(roomHeight-s.FrameHeight)/float64(height))
		zoom = max(zoom, 0.25)
		return driver.Rectangle{
			Left: s.Free.Left, Top: s.Free.Top,
			Width: max(int(zoom*float64(width))+s.FrameWidth, narrowestWindow), Height: int(zoom*float64(height)) + s.FrameHeight,
		}, zoom
	}
	page, zoom := fit(s.Free.Width-columnWidth, s.Free.Height)
	if above, larger := fit(s.Free.Width, s.Free.Height-stripHeight); larger > zoom+0.01 {
		return layout{above, driver.Rectangle{Left: above.Left, Top: above.Top + above.Height, Width: above.Width, Height: stripHeight}, larger}
	}
	return layout{page, driver.Rectangle{Left: page.Left + page.Width, Top: page.Top, Width: columnWidth, Height: page.Height}, zoom}
}
