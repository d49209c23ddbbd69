package driver

// ProcessPerSession marks a Browser that may have to start a whole process for a new session. Its sessions open
// slowly, and are too dear to make before they are needed.
type ProcessPerSession interface {
	StartsAProcessPerSession()
}
