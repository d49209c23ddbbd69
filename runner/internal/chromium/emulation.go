package chromium

import (
	"cmp"
	"context"
	_ "embed" // a script
	"regexp"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

//go:embed scripts/window-size.js
var windowSizeScript string

// emulation lists the commands that give a target the session's device and settings.
func emulation(o driver.Options, isPage bool) []proto.Request {
	var commands []proto.Request
	add := func(wanted bool, request proto.Request) {
		if wanted {
			commands = append(commands, request)
		}
	}
	orientation := &proto.EmulationScreenOrientation{Type: proto.EmulationScreenOrientationTypeLandscapePrimary}
	switch {
	case o.Mobile && o.Width > o.Height:
		orientation.Angle = 90
	case o.Mobile:
		orientation.Type = proto.EmulationScreenOrientationTypePortraitPrimary
	}
	add(isPage, proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	add(isPage && o.Width > 0, proto.EmulationSetDeviceMetricsOverride{
		Width: o.Width, Height: o.Height, ScreenWidth: &o.Width, ScreenHeight: &o.Height,
		DeviceScaleFactor: cmp.Or(o.Scale, 1), Mobile: o.Mobile, ScreenOrientation: orientation,
	})
	add(o.Touch, proto.EmulationSetTouchEmulationEnabled{Enabled: true})
	add(o.UserAgent != "" || o.Locale != "", // an empty user agent leaves the browser's own, with its client hints
		proto.EmulationSetUserAgentOverride{UserAgent: o.UserAgent, AcceptLanguage: o.Locale, UserAgentMetadata: clientHints(o)})
	if at := o.Geolocation; at != nil {
		add(true, proto.EmulationSetGeolocationOverride{Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: &at.Accuracy})
	}
	add(o.Locale != "", proto.EmulationSetLocaleOverride{Locale: o.Locale})
	add(o.Timezone != "", proto.EmulationSetTimezoneOverride{TimezoneID: o.Timezone})
	add(o.ColorScheme != "", proto.EmulationSetEmulatedMedia{
		Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: o.ColorScheme}},
	})
	add(o.IgnoreHTTPSErrors, proto.SecuritySetIgnoreCertificateErrors{Ignore: true})
	return append(commands, socketHeaders(o)...)
}

// platforms tell a system from a user agent. Each pattern's group is the system's version.
var platforms = []struct {
	name string
	sign *regexp.Regexp
}{
	{"Android", regexp.MustCompile(`Android ?([\d.]*)`)},
	{"iOS", regexp.MustCompile(`(?:iPhone|iPad);.*? OS ([\d_]+)`)},
	{"macOS", regexp.MustCompile(`Mac OS X ?([\d_.]*)`)},
	{"Windows", regexp.MustCompile(`Windows(?: NT ([\d.]+))?`)},
	{"Chrome OS", regexp.MustCompile(`CrOS()`)},
	{"Linux", regexp.MustCompile(`Linux()`)},
}

var androidModel = regexp.MustCompile(`Android [\d.]+; ([^;)]+)`)

// clientHints says what a device's user agent says. Without it the browser would leave every hint blank.
func clientHints(o driver.Options) *proto.EmulationUserAgentMetadata {
	if o.UserAgent == "" {
		return nil
	}
	hints := &proto.EmulationUserAgentMetadata{Mobile: o.Mobile}
	for _, platform := range platforms {
		if found := platform.sign.FindStringSubmatch(o.UserAgent); found != nil {
			hints.Platform, hints.PlatformVersion = platform.name, strings.ReplaceAll(found[1], "_", ".")
			break
		}
	}
	if found := androidModel.FindStringSubmatch(o.UserAgent); found != nil {
		hints.Model = found[1]
	}
	return hints
}

// fitWindow makes a headed page's window as large as its viewport, so that all of it is seen and nothing else.
func (p *page) fitWindow(ctx context.Context) {
	s, o := p.session, p.session.options
	var window proto.BrowserGetWindowForTargetResult
	if s.call(ctx, proto.BrowserGetWindowForTarget{TargetID: proto.TargetTargetID(p.id)}, &window) != nil {
		return
	}
	exact := command{"Browser.setContentsSize", map[string]any{"windowId": window.WindowID, "width": o.Width, "height": o.Height}}
	if s.call(ctx, exact, nil) != nil { // a browser before 140
		const border, toolbars = 8, 88
		bounds := &proto.BrowserBounds{Width: new(o.Width + border), Height: new(o.Height + toolbars)}
		s.browser.send("", proto.BrowserSetWindowBounds{WindowID: window.WindowID, Bounds: bounds})
	}
}
