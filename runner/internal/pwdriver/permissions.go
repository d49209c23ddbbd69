package pwdriver

import (
	"fmt"
	"slices"
	"strings"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

// grantable are the permissions that Firefox and WebKit know, besides those of the clipboard.
var grantable = map[string][]string{"firefox": {"geolocation", "notifications"}, "webkit": {"geolocation", "notifications"}}

// permissions splits a session's permissions into those to ask Playwright for, and those that this browser lacks.
func (b *browser) permissions(o driver.Options) (granted, lacking []string) {
	known, limited := grantable[b.launch.Name]
	if !limited {
		granted = []string{"clipboard-write"}
		if len(o.Headers) > 0 { // Chromium takes a relayed page for a public one, which may not call the local network
			granted = append(granted, "local-network-access")
		}
		return append(granted, o.Permissions...), nil
	}
	for _, name := range o.Permissions {
		if slices.Contains(known, name) {
			granted = append(granted, name)
		} else if !strings.HasPrefix(name, "clipboard-") {
			lacking = append(lacking, "the permission "+name)
		}
	}
	return granted, lacking
}

// ownClipboard has the session's documents share what they copy with each other, and with no other session's.
func (s *session) ownClipboard() error {
	err := s.pw.ExposeFunction(driver.ClipboardBinding, func(args ...any) any {
		s.sharingCopy.Lock()
		defer s.sharingCopy.Unlock()
		_ = s.AddScript(s.life, driver.ShareCopied(fmt.Sprint(args...))) // it fails only with the session
		return nil
	})
	if err != nil {
		return err
	}
	return s.pw.AddInitScript(pw.Script{Content: new(driver.ClipboardScript(s.options))})
}
