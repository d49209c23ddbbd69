package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"retrial/classify"
	"retrial/evidence"
)

func clicksOn(css string) twoWays {
	return twoWays{fmt.Sprintf(`{click: {css: %q}}`, css), fmt.Sprintf(`await page.locator(%q).click();`, css)}
}

func fills(css, text string) twoWays {
	return twoWays{fmt.Sprintf(`{fill: {css: %q, value: %q}}`, css, text), fmt.Sprintf(`await page.locator(%q).fill(%q);`, css, text)}
}

func expects(css, matcher, value string) twoWays {
	return twoWays{fmt.Sprintf(`{expect: {css: %q, %s: %s}}`, css, matcher, value), fmt.Sprintf(`await expect(page.locator(%q)).%s(%s);`, css, matcher, value)}
}

// awaits is for a step before the fault, which a slow machine must not fail.
func awaits(css string) twoWays {
	return twoWays{fmt.Sprintf(`{expect: {css: %q, toBeVisible: true, timeout: 1m}}`, css), fmt.Sprintf(`await expect(page.locator(%q)).toBeVisible({ timeout: 60000 });`, css)}
}

// What people do in Node-RED's editor. Each begins with the login.
var (
	logsIn = []twoWays{
		fills("#node-dialog-login-username", "admin"), fills("#node-dialog-login-password", nodeREDPassword), clicksOn("#node-dialog-login-submit"),
	}
	opensEditor  = append(slices.Clone(logsIn), expects(".red-ui-flow-node-group", "toHaveCount", "3"))
	loadedEditor = slices.Concat([]twoWays{awaits("#node-dialog-login-username")}, logsIn, []twoWays{awaits("#tea")})
	deploysFlow  = append(slices.Clone(loadedEditor), evaluates("RED.nodes.dirty(true)"), clicksOn("#red-ui-header-button-deploy"),
		expects("#red-ui-notifications", "toContainText", `"Successfully deployed"`))
	// Every editor is sent every debug message, so the notification is what shows that this one's press went through.
	injectsTea = append(slices.Clone(loadedEditor), clicksOn("#red-ui-tab-debug-link-button"), clicksOn("#tea .red-ui-flow-node-button-button"),
		expects("#red-ui-notifications", "toContainText", `"Successfully injected"`),
		expects(".red-ui-debug-content-list:not(.hide)", "toContainText", `"green"`))
)

// realFault is a fault that the proxy injects into one of those.
type realFault struct {
	name       string
	steps      []twoWays
	injections []injection
}

func injecting(name string, steps []twoWays, injections ...injection) realFault {
	if injections == nil {
		return realFault{"control: " + name, steps, nil}
	}
	return realFault{"injected: " + name, steps, injections}
}

func answering(requests string, status int, headers ...string) injection {
	return injection{requests: requests, answer: answers(status, `{"message": "no"}`, headers...)}
}

const (
	deploy     = "^POST /flows"
	comms      = "^GET /comms"
	pastAWait  = 12 * time.Second
	realWaitMS = 8000
)

var (
	lostNode     = injection{requests: "^GET /flows$", change: replacing(`"z":"kitchen"`, `"z":"garden"`)}
	wrongMessage = injection{requests: comms, change: onSocket(func(data []byte) error {
		copy(data, bytes.ReplaceAll(data, []byte("green"), []byte("black")))
		return nil
	})}

	realOutages = []realFault{
		injecting("the page gets 503", opensEditor, answering("^GET /$", 503)),
		injecting("the page gets 522", opensEditor, answering("^GET /$", 522)),
		injecting("the whole API gets 502", opensEditor, answering(anyCall, 502)),
		injecting("the whole API gets 503", opensEditor, answering(anyCall, 503)),
		injecting("the whole API gets 429", opensEditor, answering(anyCall, 429)),
		injecting("the whole API resets", opensEditor, injection{requests: anyCall, answer: breaksOff("")}),
		injecting("the app's script gets 503", opensEditor, answering("/red.min.js", 503)),
		injecting("a library's script resets", opensEditor, injection{requests: "/vendor.js", answer: breaksOff("")}),
		injecting("the login gets 504", opensEditor, answering("^POST /auth/token", 504)),
		injecting("the login gets 429", opensEditor, answering("^POST /auth/token", 429)),
		injecting("the API goes down while the editor loads", opensEditor, answering("^GET /(nodes|icons$|flows|library)", 502)),
		injecting("the flows get 503", opensEditor, answering("^GET /flows", 503)),
		injecting("the flows break off", opensEditor, injection{requests: "^GET /flows", answer: breaksOff(`{"flows": [`)}),
		injecting("a deploy gets 502", deploysFlow, answering(deploy, 502)),
		injecting("a deploy resets", deploysFlow, injection{requests: deploy, answer: breaksOff("")}),
		injecting("a deploy meets a challenge", deploysFlow, answering(deploy, 403, "cf-mitigated", "challenge")),
		injecting("a deploy never answers", deploysFlow, injection{requests: deploy, answer: neverAnswers}),
		injecting("a deploy is slow", deploysFlow, injection{requests: deploy, delay: pastAWait}),
		injecting("a deploy ends in a slow 504", deploysFlow, injection{requests: deploy, delay: pastAWait, answer: answers(504, "")}),
		injecting("an inject gets 503", injectsTea, answering("^POST /inject", 503)),
		injecting("the socket gets 502", injectsTea, answering(comms, 502)),
		injecting("the socket is cut off", injectsTea, injection{requests: comms, change: onSocket(func(data []byte) error {
			if bytes.Contains(data, []byte("green")) {
				return io.EOF
			}
			return nil
		})}),
	}

	realBugs = []realFault{
		injecting("the page gets 500", opensEditor, answering("^GET /$", 500)),
		injecting("the app's script is missing", opensEditor, answering("/red.min.js", 404)),
		injecting("the app's script throws", opensEditor, injection{requests: "/main.min.js", change: replacing("RED.init", "RED.start")}),
		injecting("the login gets 500", opensEditor, answering("^POST /auth/token", 500)),
		injecting("the login is refused", opensEditor, answering("^POST /auth/token", 403)),
		injecting("the flows get 500", opensEditor, answering("^GET /flows", 500)),
		injecting("the flows are no JSON", opensEditor, injection{requests: "^GET /flows$", change: replacing("[", "<")}),
		injecting("a node is lost", opensEditor, lostNode),
		injecting("a deploy gets 500", deploysFlow, answering(deploy, 500)),
		injecting("a deploy gets 400", deploysFlow, answering(deploy, 400)),
		injecting("a deploy ends in a slow 500", deploysFlow, injection{requests: deploy, delay: pastAWait, answer: answers(500, "")}),
		injecting("an inject gets 404", injectsTea, answering("^POST /inject", 404)),
		injecting("a message is wrong", injectsTea, wrongMessage),
		injecting("a node is lost, and pictures get 503", opensEditor, lostNode, answering(`\.svg$`, 503)),
		injecting("a node is lost, and translations get 503", opensEditor, lostNode, answering("^GET /locales/infotips", 503)),
		injecting("a node is lost, and the socket gets 502", opensEditor, lostNode, answering(comms, 502)),
		injecting("a node is lost, beside a slow request", opensEditor, lostNode,
			injection{requests: "^GET /$", change: replacing("</head>", `<script>fetch("/usage")</script></head>`)}, injection{requests: "/usage", delay: pastAWait}),
		injecting("a deploy gets 500, and the socket 502", deploysFlow, answering(deploy, 500), answering(comms, 502)),
		injecting("a message is wrong, and a widget gets 503", injectsTea, wrongMessage,
			injection{requests: "^GET /$", change: replacing("</head>", `<script src="/widget.js"></script></head>`)}, answering("/widget.js", 503)),
		injecting("a message is wrong, beside a long poll", injectsTea, wrongMessage,
			injection{requests: "^GET /$", change: replacing("</head>", `<script>fetch("/news")</script></head>`)}, injection{requests: "/news", answer: neverAnswers}),
	}

	realControls = []realFault{
		injecting("opens", opensEditor), injecting("deploys", deploysFlow), injecting("injects", injectsTea),
	}
)

// BenchmarkVerdicts injects outages and bugs into a real app, under default settings but for one attempt and an 8 s
// wait, and with no passing run on record. No bug may be green or exit 3, and nine outages in ten must be exit 3.
func BenchmarkVerdicts(b *testing.B) {
	all := slices.Concat(realControls, realOutages, realBugs)
	injections, spec, suite := map[string][]injection{}, "tests:\n", ""
	for i, f := range all {
		injections[fmt.Sprint(i)] = f.injections
		spec += fmt.Sprintf("  - {name: %q, steps: [{goto: '/?fault=%d'}", f.name, i)
		suite += fmt.Sprintf("test(%q, async ({ page }) => {\nawait page.goto('/?fault=%d');\n", f.name, i)
		for _, step := range f.steps {
			spec, suite = spec+", "+step.spec, suite+step.playwright+"\n"
		}
		spec, suite = spec+"]}\n", suite+"});\n"
	}
	for _, kind := range []string{"chromium", "firefox", "playwright"} {
		b.Run(kind, func(b *testing.B) {
			proxy := newFaultProxy(b, newWorkspace(b, nil).startNodeRED(true), injections)
			w := newSuite(b, fmt.Sprintf("expect: { timeout: %d }, use: { baseURL: %q, actionTimeout: %[1]d }", realWaitMS, proxy.URL), suite)
			w.write("a.spec.yaml", spec)
			w.limit = time.Hour
			var results []evidence.Result
			// The controls go first and alone: the first deploy changes the flows, of which other editors would be told.
			for _, part := range [][]string{{"--grep=control", "--workers=1"}, {"--grep=injected", "--workers=3"}} {
				args := []string{"run", "--json=results.json", "--base-url", proxy.URL, "--browser", kind, "--retries=0", "--timeout=2m", fmt.Sprintf("--step-timeout=%dms", realWaitMS)}
				if kind == "playwright" {
					args = []string{"playwright", "--json=results.json", "test", "--fully-parallel"}
				}
				run := w.start(append(args, part...)...)
				<-run.done
				results = append(results, run.report().Results...)
			}
			exits := func(faults []realFault, want int) (right int) {
				for _, r := range results {
					if !slices.ContainsFunc(faults, func(f realFault) bool { return f.name == r.Name }) {
						continue
					}
					if r.ExitCode == want && r.Verdict != classify.Interrupted {
						right++
					} else {
						fmt.Printf("%s: %s: %s\n", r.Name, r.Verdict, inWords(r))
						for _, a := range r.AttemptList {
							fmt.Println(a.Checks)
						}
					}
				}
				return right
			}
			passes, outages, bugs := exits(realControls, classify.ExitOK), exits(realOutages, classify.ExitEnvironment), exits(realBugs, classify.ExitFinding)
			b.ReportMetric(float64(outages), fmt.Sprintf("of-%d-outages", len(realOutages)))
			b.ReportMetric(float64(bugs), fmt.Sprintf("of-%d-bugs", len(realBugs)))
			if passes < len(realControls) || bugs < len(realBugs) || outages*10 < len(realOutages)*9 {
				b.Errorf("%d controls passed, %d outages were exit 3, and %d bugs were exit 1", passes, outages, bugs)
			}
		})
	}
}
