package evidence

// Observer follows a run. It gets one event at a time, in order, with secrets already masked.
type Observer func(Event)

// Event is one of RunStarted, AttemptStarted, AttemptEnded, TestEnded and Notice.
type Event interface{ event() }

// RunStarted comes once, when the tests are known.
type RunStarted struct {
	Run   Run
	Tests []Test
}

// AttemptStarted comes before an attempt's first step.
type AttemptStarted struct {
	Test   Test
	Number int
}

// AttemptEnded comes when an attempt has its cause.
type AttemptEnded struct {
	Test      Test
	Attempt   Attempt
	WillRetry bool
}

// TestEnded comes when a test has its verdict and its evidence is on disk.
type TestEnded struct{ Result Result }

// Notice is something that the user should know and that changes no verdict. It may come at any time.
type Notice struct {
	Text string `mask:"sentence"`
}

func (RunStarted) event()     {}
func (AttemptStarted) event() {}
func (AttemptEnded) event()   {}
func (TestEnded) event()      {}
func (Notice) event()         {}
