package driver

import (
	_ "embed" // a script
	"encoding/json"
	"fmt"
	"slices"
)

//go:embed scripts/clipboard.js
var clipboardScript string

// ClipboardBinding is the name of the function through which a page tells its driver what was copied.
const ClipboardBinding = "retrialCopied"

// ClipboardScript gives a session a clipboard of its own. A driver runs it first in each document, unless the
// browser is headed: a person there expects the system's clipboard.
func ClipboardScript(o Options) string {
	mayRead := slices.Contains(o.Permissions, "clipboard-read")
	return fmt.Sprintf("(%s)(%q, %t)", clipboardScript, ClipboardBinding, mayRead)
}

// ShareCopied turns the argument of ClipboardBinding into a script for all of the session's documents.
func ShareCopied(reported string) string {
	quoted, _ := json.Marshal(reported)
	return fmt.Sprintf("dispatchEvent(new CustomEvent(%q, {detail: JSON.parse(%s)}))", ClipboardBinding, quoted)
}
