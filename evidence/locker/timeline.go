package locker

// timeline is a test's verdicts in its latest runs, oldest first.
type timeline struct {
	Strip []mark
	Href  string
}

// changeRow is a test that changed between two runs or periods.
type changeRow struct{ Kind, Tone, Title, Target, Detail, Href string }
