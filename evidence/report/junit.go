package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/text"
)

// The elements of the report, in the order in which Maven Surefire writes them.
type (
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		Name    string   `xml:"name,attr"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitCounts struct {
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
		Skipped  int    `xml:"skipped,attr"`
		Time     string `xml:"time,attr"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Timestamp  string          `xml:"timestamp,attr,omitempty"`
		Properties []junitProperty `xml:"properties>property"`
		Cases      []junitCase     `xml:"testcase"`
	}
	junitProperty struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	}
	junitCase struct {
		Name          string          `xml:"name,attr"`
		Classname     string          `xml:"classname,attr"`
		File          string          `xml:"file,attr,omitempty"`
		Line          int             `xml:"line,attr,omitempty"`
		Time          string          `xml:"time,attr"`
		Properties    []junitProperty `xml:"properties>property"`
		Failure       *junitProblem   `xml:"failure"`
		RerunFailures []junitProblem  `xml:"rerunFailure"`
		FlakyFailures []junitProblem  `xml:"flakyFailure"`
		Skipped       *junitProblem   `xml:"skipped"`
		Error         *junitProblem   `xml:"error"`
		RerunErrors   []junitProblem  `xml:"rerunError"`
		Output        *junitText      `xml:"system-out"`
	}
	junitProblem struct {
		Message    string     `xml:"message,attr"`
		Type       string     `xml:"type,attr,omitempty"`
		Text       string     `xml:",cdata"`
		StackTrace *junitText `xml:"stackTrace"` // where the rerun and flaky elements keep their text
	}
	junitText struct {
		Text string `xml:",cdata"`
	}
)

// runSuite is the suite of the errors that belong to no test.
const runSuite = "retrial"

// JUnit writes the report as JUnit XML with Maven Surefire's elements for retries: a suite for each file, and a
// testcase for each result and each run error. It holds a failure or an error exactly when the exit code is not 0.
func JUnit(w io.Writer, r evidence.Report) error {
	out := junitReport{Name: "retrial"}
	name, class := caseNames(r), classNames(r.Results)
	for _, file := range groupBy(r.Results, func(r evidence.Result) string { return r.File }) {
		var cases []junitCase
		var ms int64
		for _, result := range file {
			cases, ms = append(cases, testCase(result, name(result.Test), class(result.Test))), ms+result.DurationMS
		}
		out.add(r.Run, file[0].File, cases, ms)
	}
	errors := slices.Clone(r.Errors)
	failing := func(e evidence.RunError) bool { return e.ExitCode != classify.ExitOK }
	if r.ExitCode != classify.ExitOK && out.Failures+out.Errors == 0 && !slices.ContainsFunc(errors, failing) {
		errors = append(errors, evidence.RunError{Message: conclusion(r), ExitCode: r.ExitCode})
	}
	if len(errors) > 0 {
		out.add(r.Run, runSuite, errorCases(errors), 0)
	}
	out.Time = seconds(r.Run.DurationMS)
	data, err := xml.MarshalIndent(out, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

func (j *junitReport) add(run evidence.Run, name string, cases []junitCase, ms int64) {
	suite := junitSuite{Name: text.Visible(name), Cases: cases,
		Properties: properties("run", run.ID, "commit", run.Commit, "branch", run.Branch, "merged_from", strings.Join(run.MergedFrom, " "))}
	if suite.Time = seconds(ms); !run.StartedAt.IsZero() {
		suite.Timestamp = run.StartedAt.UTC().Format("2006-01-02T15:04:05.000Z")
	}
	for _, c := range cases {
		for _, counts := range []*junitCounts{&j.junitCounts, &suite.junitCounts} {
			counts.Tests++
			switch {
			case c.Failure != nil:
				counts.Failures++
			case c.Error != nil:
				counts.Errors++
			case c.Skipped != nil:
				counts.Skipped++
			}
		}
	}
	j.Suites = append(j.Suites, suite)
}

// caseNames adds the browser and the device to each name, unless the run is whole and on the default browser alone.
// CI services take testcases of one name for one test, also across the files of shards and of parallel jobs.
func caseNames(r evidence.Report) func(evidence.Test) string {
	matrix := r.Run.Shard != nil || slices.ContainsFunc(r.Results, func(r evidence.Result) bool { return cell(r.Test) != "chromium" })
	return func(t evidence.Test) string {
		if matrix || t.Repeat > 0 {
			return t.Name + " [" + where(t) + "]"
		}
		return t.Name
	}
}

var specSuffix = regexp.MustCompile(`\.(spec|test)\.\w+$`)

// classNames writes a test's file and groups as a Java class, because Jenkins takes what follows the last dot for the
// class: e2e/cart.spec.yaml is e2e.cart. Files that differ only in their endings keep those.
func classNames(results []evidence.Result) func(evidence.Test) string {
	stem := func(file string) string { return specSuffix.ReplaceAllString(file, "") }
	files := map[string][]string{}
	for _, r := range results {
		files[stem(r.File)] = appendNew(files[stem(r.File)], r.File)
	}
	return func(t evidence.Test) string {
		file := t.File
		if len(files[stem(file)]) == 1 {
			file = stem(file)
		}
		titles := append([]string{strings.NewReplacer(".", "_", "/", ".").Replace(file)}, t.Suite...)
		for i := 1; i < len(titles); i++ {
			titles[i] = strings.ReplaceAll(titles[i], ".", "_")
		}
		return strings.Join(titles, " › ")
	}
}

func testCase(r evidence.Result, name, class string) junitCase {
	c := junitCase{
		Name: text.Visible(name), Classname: text.Visible(class),
		File: text.Visible(r.File), Line: r.Line, Time: seconds(r.DurationMS),
		Properties: properties("verdict", string(r.Verdict), "evidence", r.Evidence, "id", r.ID, "browser", r.Browser,
			"device", r.Device, "signature", r.Signature, "attempts", fmt.Sprint(r.Attempts), "suite", strings.Join(r.Suite, " › ")),
	}
	account := slices.Concat([]string{fmt.Sprintf("%s: %s", r.Verdict, r.Reason)}, story(r), evidenceLines(r))
	if r.Reproduce != "" {
		account = append(account, "reproduce: "+r.Reproduce)
	}
	problem := &junitProblem{Message: oneLine(headline(r)), Type: string(r.Verdict), Text: joinLines(account)}
	var output []string
	switch {
	case r.ExitCode == classify.ExitFinding:
		c.Failure = problem
	case r.ExitCode != classify.ExitOK:
		c.Error = problem
	case !passed(r) || excused(r):
		c.Skipped = &junitProblem{Message: oneLine(strings.Join(append(account[:1:1], standing(r)...), "; "))}
		fallthrough
	default:
		if noteworthy(r) {
			output = account
		}
	}
	c.addOtherAttempts(r)
	for _, warning := range warningsOf(r) {
		output = append(output, "warning: "+warning)
	}
	if len(output) > 0 {
		c.Output = &junitText{joinLines(output)}
	}
	return c
}

// addOtherAttempts adds the failed attempts that the failure or the error does not stand for.
func (c *junitCase) addOtherAttempts(r evidence.Result) {
	for i, a := range r.AttemptList {
		if a.Status != classify.StatusFailed || c.Skipped != nil || i == r.KeyAttempt && (c.Failure != nil || c.Error != nil) {
			continue
		}
		problem := junitProblem{Message: oneLine(messageOf(a)), Type: string(a.Cause),
			StackTrace: &junitText{joinLines(append([]string{fmt.Sprintf("attempt %d", a.Number)}, failureLines(a)...))}}
		switch {
		case c.Failure == nil && c.Error == nil:
			c.FlakyFailures = append(c.FlakyFailures, problem)
		case a.Cause == classify.Finding:
			c.RerunFailures = append(c.RerunFailures, problem)
		default:
			c.RerunErrors = append(c.RerunErrors, problem)
		}
	}
}

func errorCases(errors []evidence.RunError) []junitCase {
	var cases []junitCase
	for _, e := range errors {
		title, _, _ := strings.Cut(strings.TrimSpace(e.Message), "\n")
		c := junitCase{Name: oneLine(text.Shorten(cmp.Or(title, "the run"), 200)), Classname: runSuite, File: text.Visible(e.File),
			Line: e.Line, Time: seconds(0), Properties: properties("run_error", "true")}
		problem := &junitProblem{Message: oneLine(e.Message), Type: "RUN_ERROR",
			Text: joinLines(append(excerpt(columns(e.String(), e.Message), 200), excerpt(e.Detail, 200)...))}
		switch e.ExitCode {
		case classify.ExitOK:
			c.Output = &junitText{problem.Text}
		case classify.ExitFinding:
			c.Failure = problem
		default:
			c.Error = problem
		}
		cases = append(cases, c)
	}
	return cases
}

// properties takes names and values in turn, and leaves out the empty ones.
func properties(pairs ...string) []junitProperty {
	var list []junitProperty
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			list = append(list, junitProperty{pair[0], text.Visible(pair[1])})
		}
	}
	return list
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

func oneLine(s string) string { return text.Line(text.Shorten(s, maxLineBytes)) }

func joinLines(lines []string) string {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = oneLine(line)
	}
	return strings.Join(safe, "\n")
}
