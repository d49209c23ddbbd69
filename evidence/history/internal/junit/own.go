package junit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"retrial/classify"
	"retrial/evidence"
)

// isOwn reports whether retrial wrote the suite. A property named run is not proof, since anyone may set one.
func (s *suite) isOwn() bool {
	return s.Properties.get("run") != "" && len(s.Cases) > 0 &&
		(s.Cases[0].Properties.get("verdict") != "" || s.Cases[0].Properties.get("run_error") != "")
}

func (r *reader) readOwn(s *suite) error {
	report, err := r.ownRun(s)
	if err != nil {
		return fmt.Errorf("suite %q: %w", s.Name, err)
	}
	for i := range s.Cases {
		c := &s.Cases[i]
		if c.Properties.get("run_error") != "" {
			report.Errors = append(report.Errors, evidence.RunError{Message: c.Name, ExitCode: c.exitCode()})
			continue
		}
		result, err := ownResult(c)
		if err != nil {
			return fmt.Errorf("testcase %q: %w", c.Name, err)
		}
		report.Results = append(report.Results, result)
	}
	report.Tally()
	return nil
}

func (r *reader) ownRun(s *suite) (*evidence.Report, error) {
	id := s.Properties.get("run")
	if i := slices.IndexFunc(r.Own, func(report evidence.Report) bool { return report.Run.ID == id }); i >= 0 {
		return &r.Own[i], nil
	}
	start, startErr := timestamp(s.Timestamp)
	duration, err := milliseconds(r.root.Time)
	r.Own = append(r.Own, evidence.Report{Run: evidence.Run{ID: id, Kind: "import", StartedAt: start, DurationMS: duration,
		Commit: s.Properties.get("commit"), Branch: s.Properties.get("branch"), MergedFrom: strings.Fields(s.Properties.get("merged_from"))}})
	return &r.Own[len(r.Own)-1], cmp.Or(startErr, err)
}

func (c *testCase) exitCode() int {
	switch {
	case len(c.Failures) > 0:
		return classify.ExitFinding
	case len(c.Errors) > 0:
		return classify.ExitEnvironment
	}
	return classify.ExitOK
}

func ownResult(c *testCase) (evidence.Result, error) {
	get := c.Properties.get
	r := evidence.Result{Test: ownTest(c), Verdict: classify.Verdict(get("verdict")), Signature: get("signature"),
		Evidence: get("evidence"), ExitCode: c.exitCode(), KeyAttempt: -1}
	r.Attempts, _ = strconv.Atoi(get("attempts"))
	r.RetryAttempt = max(r.Attempts-1, 0)
	r.Latency = r.Verdict == classify.Secure && len(c.FlakyFailures)+len(c.RerunErrors)+len(c.Failures) > 0
	if problems := slices.Concat(c.Failures, c.Errors, c.FlakyFailures); len(problems) > 0 {
		r.Reason = problems[0].Message
	} else if c.Skipped != nil {
		r.Reason = c.Skipped.Message
	}
	var err error
	r.DurationMS, err = milliseconds(c.Time)
	return r, err
}

var repeatSuffix = regexp.MustCompile(`, repeat (\d+)\]$`)

// ownTest takes off what the report added to the test's name: " [firefox/Pixel 7, repeat 2]".
func ownTest(c *testCase) evidence.Test {
	t := evidence.Test{ID: c.Properties.get("id"), Browser: c.Properties.get("browser"), Device: c.Properties.get("device"),
		File: c.File, Name: c.Name}
	if groups, found := strings.CutPrefix(c.Classname, c.File+separator); found {
		t.Suite = strings.Split(groups, separator)
	}
	if groups := c.Properties.get("suite"); groups != "" {
		t.Suite = strings.Split(groups, separator)
	}
	if t.ID == evidence.TestID(t.File, t.Suite, t.Name) {
		return t
	}
	end := "]"
	if match := repeatSuffix.FindStringSubmatch(c.Name); match != nil {
		end = match[0]
		t.Repeat, _ = strconv.Atoi(match[1])
	}
	for _, where := range []string{t.Browser + "/" + t.Device, t.Browser, t.Device} {
		if name, found := strings.CutSuffix(c.Name, " ["+where+end); found {
			t.Name = name
			return t
		}
	}
	t.Repeat = 0
	return t
}
