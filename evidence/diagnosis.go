package evidence

import (
	"retrial/classify"
)

// FlakeCause is why a test's attempts disagree.
type FlakeCause string

// The causes of a flake. docs/diagnose.md says how each is recognised and proved.
const (
	EarlyStep    FlakeCause = "early-step"
	LateStep     FlakeCause = "late-step"
	RequestOrder FlakeCause = "request-order"
	SlowReply    FlakeCause = "slow-reply"
	ErrorReply   FlakeCause = "error-reply"
	VaryingReply FlakeCause = "varying-reply"
	Randomness   FlakeCause = "random"
	Clock        FlakeCause = "clock"
	SlowCPU      FlakeCause = "slow-cpu"
	TestOrder    FlakeCause = "test-order"
	Collision    FlakeCause = "collision"
	NotFlaky     FlakeCause = "not-flaky"
	Steady       FlakeCause = "steady"
	UnknownCause FlakeCause = "unknown"
)

// Fault says where a flake is to be fixed. It is empty when there is nothing to go by.
type Fault string

// The faults.
const (
	AppFault    Fault = "app"
	TestFault   Fault = "test"
	EitherFault Fault = "either"
)

// Diagnosis is what `retrial diagnose` found out about one test.
type Diagnosis struct {
	Test
	Verdict classify.Verdict `json:"verdict"` // in the run that was diagnosed
	Cause   FlakeCause       `json:"cause"`
	// Culprit is a request's path and query, another test's name, or what the page called.
	Culprit string `json:"culprit"`
	Fault   Fault  `json:"fault"`
	Proven  bool   `json:"proven"`
	Runs    int    `json:"runs"`
	// RunsToName is the run in which the cause's conditions first made the test fail.
	RunsToName int       `json:"runs_to_name,omitempty"`
	Forced     RunCounts `json:"forced,omitzero"`
	Control    RunCounts `json:"control,omitzero"`
	Experiment string    `json:"experiment" mask:"never"` // its file; empty when there is none

	Headline    string   `json:"headline"`
	Explanation string   `json:"explanation"`
	Proof       string   `json:"proof,omitempty"`
	Blame       string   `json:"blame,omitempty"` // why the fault lies where it does
	Fix         string   `json:"fix,omitempty"`
	Reproduce   string   `json:"reproduce,omitempty"`
	Caveats     []string `json:"caveats,omitempty"`
	RuledOut    []string `json:"ruled_out,omitempty"`
	// Failing and Passing are the order of events in an attempt of each kind, neither of them under forced conditions.
	Failing []Occurrence `json:"failing_order,omitempty"`
	Passing []Occurrence `json:"passing_order,omitempty"`
}

// RunCounts are the runs under one set of conditions that ended in a pass or in the failure under study.
type RunCounts struct {
	Runs   int `json:"runs"`
	Failed int `json:"failed"`
}

// Occurrence is one entry of an order of events.
type Occurrence struct {
	AtMS int64  `json:"at_ms"`
	Text string `json:"text"`
	// Role is "culprit", "rival" for what the culprit races with, "failure", or empty.
	Role string `json:"role,omitempty" mask:"never"`
}

// Finding is the diagnosis in a few words, such as "likely a race in the app (early-step)".
func (d Diagnosis) Finding() string {
	finding := d.Headline + " (" + string(d.Cause) + ")"
	if !d.Proven && d.Forced.Runs > 0 {
		return "likely " + finding
	}
	return finding
}

// Points are the labelled lines that follow the explanation, in every report.
func (d Diagnosis) Points() [][2]string {
	proof := "proof"
	if !d.Proven {
		proof = "evidence"
	}
	var points [][2]string
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				points = append(points, [2]string{label, text})
			}
		}
	}
	add(proof, d.Proof)
	add("fault", d.Blame)
	add("fix", d.Fix)
	add("note", d.Caveats...)
	if !d.Proven {
		add("ruled out", d.RuledOut...)
	}
	return points
}
