package evidence

// Reel holds an attempt's screencast frames.
type Reel struct{}
