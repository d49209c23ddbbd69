package evidence

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"retrial/evidence/internal/text"
)

// MaxBodyText is how many bytes of a body or of a WebSocket frame are kept as text.
const MaxBodyText = 64 << 10

// Body is what a request, a reply or a WebSocket frame carried.
type Body struct {
	Text string `json:"text,omitempty" mask:"document"`
	// Size is the length of the whole body in bytes, before masking. It is 0 when that is not known.
	Size int64 `json:"size"`
	// SHA256 is the hash of the whole body. It is set only when the body was read and Text does not hold all of it.
	SHA256 string `json:"sha256,omitempty" mask:"never"`
	// Note says why Text is cut or absent. It is empty when Text is the whole body.
	Note string `json:"note,omitempty" mask:"sentence"`
}

// SocketFrame is one message of a WebSocket.
type SocketFrame struct {
	AtMS int64 `json:"at_ms"`
	Sent bool  `json:"sent"` // by the page; otherwise the page received it
	Body
}

// NewBody records data, or returns nil when there is none. Long text is cut, and binary data is only hashed.
func NewBody(data []byte) *Body {
	if len(data) == 0 {
		return nil
	}
	body := &Body{Size: int64(len(data))}
	switch {
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		body.Note = "it is not text"
	case len(data) > MaxBodyText:
		body.Text = text.Shorten(string(data[:MaxBodyText+1]), MaxBodyText)
		body.Note = fmt.Sprintf("only the first %s of %s are kept", humanize.IBytes(MaxBodyText), humanize.IBytes(uint64(len(data))))
	default:
		body.Text = string(data)
		return body
	}
	sum := sha256.Sum256(data)
	body.SHA256 = hex.EncodeToString(sum[:])
	return body
}

// Known reports whether the content was read, so that Text and SHA256 together tell it from any other.
// A body that is nil, or that has only a Note, is not known.
func (b *Body) Known() bool { return b != nil && (b.Note == "" || b.SHA256 != "") }
