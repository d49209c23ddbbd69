package chromium

import (
	"cmp"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// emulation lists the commands that give a target the session's device and settings.
func emulation(o driver.Options, ownAgent string, isPage bool) []proto.Request {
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
	add(o.UserAgent != "" || o.Locale != "",
		proto.EmulationSetUserAgentOverride{UserAgent: cmp.Or(o.UserAgent, ownAgent), AcceptLanguage: o.Locale})
	add(o.Locale != "", proto.EmulationSetLocaleOverride{Locale: o.Locale})
	add(o.Timezone != "", proto.EmulationSetTimezoneOverride{TimezoneID: o.Timezone})
	add(o.ColorScheme != "", proto.EmulationSetEmulatedMedia{
		Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: o.ColorScheme}},
	})
	add(o.IgnoreHTTPSErrors, proto.SecuritySetIgnoreCertificateErrors{Ignore: true})
	return commands
}
