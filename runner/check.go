package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // to check a time zone's name on a machine that has no database of them

	"golang.org/x/text/language"

	"retrial/runner/internal/browsers"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/steps"
	"retrial/specs"
)

// The most that one run does. Every result stays in memory until the run ends.
const (
	maxRepeat = 10_000
	maxJobs   = 1_000_000
)

// check finds every mistake in the options that can be known before a browser starts.
func (o *Options) check() error {
	problems := []error{
		checkURL("the base URL", o.BaseURL, "http://localhost:3000", "http", "https", "file"),
		checkURL("--connect", o.Connect, "ws://localhost:9222/", "http", "https", "ws", "wss"),
	}
	refuse := func(wrong bool, format string, args ...any) {
		if wrong {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	refuse(o.Repeat > maxRepeat, "--repeat-each is %d, and the limit is %d: lower it, or let `retrial patrol` keep running the tests", o.Repeat, maxRepeat)
	for _, name := range o.Browsers {
		refuse(!slices.Contains(Browsers(), name), "there is no browser %q: use %s", name, strings.Join(Browsers(), ", "))
	}
	if o.BrowserPath != "" {
		_, err := exec.LookPath(o.BrowserPath) // with --connect it is a path on the server
		refuse(err != nil && o.Connect == "", "--browser-path %s is not an executable file: give the browser's own program, or drop the flag", o.BrowserPath)
		refuse(len(o.Browsers) > 1, "--browser-path names one program, but %d browsers were asked for: run them one by one", len(o.Browsers))
	}
	refuse(browsers.IsCDP(o.Connect) && slices.ContainsFunc(o.Browsers, func(name string) bool { return !browsers.IsChromium(name) }),
		"--connect names a CDP endpoint, which only Chromium has: for Firefox or WebKit, give a Playwright server's ws:// URL")
	if o.Timezone != "" {
		if _, err := time.LoadLocation(o.Timezone); err != nil || o.Timezone == "Local" {
			problems = append(problems, o.Config.Refuse(o.Timezone,
				fmt.Sprintf("there is no time zone %q", o.Timezone), "write an IANA name such as Europe/Paris"))
		}
	}
	if o.Locale != "" {
		tag, err := language.Parse(o.Locale)
		if err != nil {
			problems = append(problems, o.Config.Refuse(o.Locale,
				fmt.Sprintf("there is no locale %q", o.Locale), "write a language tag such as fr-FR"))
		}
		o.Locale = tag.String()
	}
	return errors.Join(problems...)
}

func checkURL(what, address, example string, schemes ...string) error {
	if address == "" {
		return nil
	}
	u, err := url.Parse(address)
	if err == nil && slices.Contains(schemes, u.Scheme) && (u.Hostname() != "" || u.Scheme == "file") {
		if _, err := strconv.ParseUint(cmp.Or(u.Port(), "0"), 10, 16); err == nil {
			return nil
		}
	}
	if !strings.Contains(address, "://") && !strings.ContainsAny(address, " @") && !strings.HasPrefix(address, "/") {
		example = schemes[0] + "://" + address
	}
	if _, host, hasUser := strings.Cut(address, "@"); hasUser {
		address = "…@" + host
	}
	return fmt.Errorf("%s %q is not a URL that can be opened: write it in full, such as %s", what, address, example)
}

// checkAddresses refuses the steps whose URL could never be opened.
func checkAddresses(suite specs.Suite, baseURL string) error {
	var problems []error
	seen := map[specs.Position]bool{}
	for _, test := range suite.Tests {
		all := slices.Concat(test.Before, test.Steps, test.After)
		if test.Login != nil {
			all = append(all, test.Login.Steps...)
		}
		for _, step := range all {
			address, has := addressOf(step)
			if !has || test.Skip != "" || seen[step.Position] {
				continue
			}
			seen[step.Position] = true
			text := address.Expand(suite.Variables)
			if strings.Contains(address.Typed, "${") && !strings.HasPrefix(address.Typed, "/") {
				continue // an earlier step may be what gives it its scheme and host
			}
			if _, err := steps.Resolve(baseURL, text); err != nil {
				title, fix, _ := strings.Cut(strings.Replace(err.Error(), fmt.Sprintf("%q", text), "this URL", 1), ": ")
				problems = append(problems, step.Refuse(title, fix))
				if baseURL == "" {
					return problems[0] // one missing flag explains them all
				}
			}
		}
	}
	return errors.Join(problems...)
}

func addressOf(step specs.Step) (specs.Text, bool) {
	switch {
	case step.Verb == "goto":
		return step.Value, true
	case step.Request != nil:
		return step.Request.URL, true
	case step.Tab != nil && step.Tab.Open != nil:
		return *step.Tab.Open, true
	}
	return specs.Text{}, false
}

func readState(path string) (*driver.State, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	var state driver.State
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil {
		return nil, fmt.Errorf("storageState: %s is not a readable storage state in Playwright's format: %w", path, err)
	}
	return &state, nil
}
