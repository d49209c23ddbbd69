package junit

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	// A failure's text begins with the test's place and title, which older versions also give as its message.
	testHeading = regexp.MustCompile(`^\s*(?:\[.*\] › )?\S.*:\d+:\d+ › .*\n`)
	// The first error ends where its source or its stack begins.
	errorEnd   = regexp.MustCompile(`(?m)^\s*(?:>? *\d+ \||at \S.*:\d+:\d+\)?$|Retry #\d+ ─)`)
	comparison = regexp.MustCompile(`(?m)^\s*(Locator|Expected|Received)(?: \w+)?: +(.*\S)`)
	waitingFor = regexp.MustCompile(`(?m)^\s*- waiting for ((?:locator|getBy|frameLocator).*\S)`)
)

// playwrightFailure says what went wrong, and which part of that is the same each time. The message alone does neither:
// it is "expect(locator).toHaveText(expected) failed" for every such assertion of a suite.
func playwrightFailure(p problem) (message, same string) {
	text := errorEnd.Split(testHeading.ReplaceAllString(cmp.Or(strings.TrimSpace(p.Text), p.StackTrace), ""), 2)[0]
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	message = cmp.Or(strings.TrimPrefix(first, "Error: "), p.headline())
	facts := map[string]string{}
	for _, match := range comparison.FindAllStringSubmatch(text, -1) {
		facts[match[1]] = cmp.Or(facts[match[1]], match[2])
	}
	if match := waitingFor.FindStringSubmatch(text); match != nil {
		facts["Locator"] = cmp.Or(facts["Locator"], match[1])
	}
	same = received.ReplaceAllString(strings.ReplaceAll(message, "(received)", "()"), "") + facts["Locator"] + facts["Expected"]
	for _, name := range []string{"Locator", "Expected", "Received"} {
		if facts[name] != "" {
			message += "; " + strings.ToLower(name) + " " + facts[name]
		}
	}
	return message, same
}
