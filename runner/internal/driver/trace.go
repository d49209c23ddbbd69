package driver

import (
	"regexp"
	"strings"

	"github.com/rs/zerolog"
)

// maxTraced is how much of one protocol message the log shows.
const maxTraced = 2000

var (
	// Masking cannot find a secret that is encoded, or spelt out one key at a time, so the log leaves those out.
	encodedField = regexp.MustCompile(`"(data|body|bytes|postData|payloadData|base64","value)":"(?:[^"\\]|\\.)*"?`)
	keyPress     = regexp.MustCompile(`\w+\.dispatchKeyEvent|"type":"key(?:Down|Up)"`)
)

// Trace logs one message of a browser's protocol. The direction is "send" or "receive".
func Trace(log zerolog.Logger, direction string, message []byte) {
	if event := log.Trace(); event.Enabled() {
		event.Msg(direction + " " + loggable(string(message)))
	}
}

func loggable(message string) string {
	if key := keyPress.FindStringIndex(message); key != nil {
		return message[:key[1]] + " …"
	}
	message = encodedField.ReplaceAllString(message, `"$1":"…"`)
	if len(message) <= maxTraced {
		return message
	}
	// It ends where a string does, since the first half of a secret would not be masked.
	return message[:strings.LastIndex(message[:maxTraced], `,"`)+1] + "…"
}
