package specs

// Body is the content of a request or of a mocked reply.
type Body struct {
	ContentType string // empty when the spec implies none
	text        Text
}
