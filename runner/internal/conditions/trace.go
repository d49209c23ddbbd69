package conditions

import (
	"time"

	"retrial/specs"
)

// TraceFile is the name of the trace among an attempt's files.
const TraceFile = "experiment.json"

// Trace is what an attempt under an experiment records beyond its raw data. Times are milliseconds from its start.
type Trace struct {
	// Unapplied says which conditions could not be applied.
	Unapplied []string `json:"unapplied,omitempty"`
	Timers    []Timer  `json:"timers,omitempty"`
	ScriptMS  int64    `json:"script_ms"` // how long the pages ran scripts
	// UsedMath and UsedCrypto say that a page drew from a source of randomness that had a seed.
	UsedMath   bool      `json:"used_math_random,omitempty"`
	UsedCrypto bool      `json:"used_crypto,omitempty"`
	Clock      time.Time `json:"clock,omitzero"` // what a page read when it first asked for the time
}

// InPage lists the kinds of event that only a trace records.
func InPage() []specs.EventKind {
	return []specs.EventKind{specs.TimerEvent, specs.AnimationEvent, specs.MessageEvent}
}

// Timer is a timer that fired, an animation that ended or a message that arrived, or one that was still pending when the
// attempt ended.
type Timer struct {
	Kind    specs.EventKind `json:"kind"`
	Text    string          `json:"text"`
	StartMS int64           `json:"start_ms"`
	FiredMS int64           `json:"fired_ms,omitempty"` // when a timer first fired; a loop of them ends later
	EndMS   int64           `json:"end_ms"`
	Pending bool            `json:"pending,omitempty"`
}

// UnappliedKind is the kind of the failure of an attempt that would have passed, but not under its conditions.
const UnappliedKind = "experiment"
