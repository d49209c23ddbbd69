package bridge

import (
	"fmt"
	"strings"
	"testing"

	"retrial/classify"
)

func TestAFailureIsLeftToRetrialUnlessTheSuiteChoseAReporter(t *testing.T) {
	for _, c := range []struct {
		version, config string
		args            []string
		printed         bool
	}{
		{version: newest}, {version: "1.50.1"},
		{version: newest, config: "reporter: 'list'", printed: true},
		{version: newest, args: []string{"--reporter=dot"}, printed: true},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.version, "")
			p.write("playwright.config.js", "module.exports = { globalTeardown: './end.js', "+c.config+" };")
			p.write("end.js", "module.exports = () => console.log('torn down');")
			p.write("a.spec.js", "const { test, expect } = require('@playwright/test');\n"+failing)
			verdictsAreAsTitled(t, p.run(c.args...), 1)
			contains(t, "the suite's own output", p.output.text.String(), "torn down")
			equal(t, "Playwright printed the failure", strings.Contains(p.output.text.String(), "Received"), c.printed)
		})
	}
}

func TestAReporterThatPassesTheRunExcusesItsFailures(t *testing.T) {
	t.Parallel()
	p := inline(t, "reporter: './hook.js'", passing+failing)
	p.write("hook.js", "module.exports = class { onEnd() { return { status: 'passed' }; } }")
	report := p.run()
	verdictsAreAsTitled(t, report, 2)
	equal(t, "exit code", report.ExitCode, classify.ExitOK)
	if q := resultOf(t, report, "BREACHED").Quarantine; q == nil || !strings.Contains(q.Reason, "onEnd") {
		t.Errorf("the result does not say why it is excused: %+v", q)
	}
}

func TestTheNoticeUnderBunBlamesBun(t *testing.T) {
	r := &run{found: installation{version: "1.64.1"}, plan: plan{Bun: "1.3.0"}, missing: map[string]bool{}}
	if notice := r.degradation(); !strings.Contains(notice, "Bun 1.3.0") || strings.Contains(notice, "lacks hooks") {
		t.Errorf("got %q", notice)
	}
}
