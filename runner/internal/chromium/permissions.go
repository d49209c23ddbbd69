package chromium

import (
	"context"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

func (s *session) grant(name string) proto.Request {
	permission := map[string]any{"name": name}
	if name == "midi-sysex" {
		permission = map[string]any{"name": "midi", "sysex": true}
	}
	return command{"Browser.setPermission", map[string]any{"permission": permission, "setting": "granted", "browserContextId": s.id}}
}

func (s *session) grantPermissions(ctx context.Context) error {
	// Chrome lets any page write to the clipboard, and the headless shell must be told to.
	s.browser.send("", s.grant("clipboard-write"))
	for _, name := range s.options.Permissions {
		if err := s.call(ctx, s.grant(name), nil); err != nil {
			return fmt.Errorf("the permission %s could not be granted: %w", name, err)
		}
	}
	return nil
}

// copied hands what one document has copied to all others of the session.
func (t *target) copied(reported string) {
	s, add := t.session, proto.PageAddScriptToEvaluateOnNewDocument{Source: driver.ShareCopied(reported), RunImmediately: true}
	s.update(func() { s.scripts = append(s.scripts, add.Source) })
	for _, other := range s.fetchingTargets() {
		if !other.shared {
			other.send(add)
		}
	}
}

func (t *target) bindingCalled(e proto.RuntimeBindingCalled) {
	if e.Name == driver.ClipboardBinding {
		t.copied(e.Payload)
	}
}
