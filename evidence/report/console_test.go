package report

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"retrial/classify"
	"retrial/evidence"
	"retrial/evidence/internal/golden"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the same cases each time, unless the command line names another seed
	os.Exit(m.Run())
}

func testConsole(t terminal) (*Console, *strings.Builder) {
	out := &strings.Builder{}
	c := NewConsole(out)
	c.terminal, c.now = t, func() time.Time { return noon }
	c.tick = &time.Timer{} // as if a redraw were due, so that none is set
	return c, out
}

func shown(t terminal, r evidence.Report) string {
	c, out := testConsole(t)
	replay(c, r)
	c.Summary(r)
	return out.String()
}

func sized(columns, rows int) terminal {
	return terminal{size: func() (int, int) { return columns, rows }}
}

var eraseCode = regexp.MustCompile(`\r\x1b\[(\d+)A\x1b\[J`)

// screen is what a terminal shows after this output.
func screen(output string) string {
	var lines []string
	erased := eraseCode.FindAllStringSubmatch(output, -1)
	for i, chunk := range eraseCode.Split(output, -1) {
		for line := range strings.Lines(chunk) {
			lines = append(lines, line)
		}
		if i < len(erased) {
			count, _ := strconv.Atoi(erased[i][1])
			lines = lines[:len(lines)-count]
		}
	}
	return strings.Join(lines, "")
}

func TestConsole(t *testing.T) {
	plain := shown(terminal{}, sample())
	golden.Check(t, "console.txt", plain)
	if got := screen(shown(sized(40, 10), sample())); got != plain {
		t.Errorf("live progress left something behind:\n%s", got)
	}
	coloured := shown(terminal{colour: true}, sample())
	if !strings.Contains(coloured, "\x1b[1;31mBREACHED\x1b[0m") || Printable(coloured) != plain {
		t.Errorf("colour changed the text:\n%s", coloured)
	}
}

func TestLiveLinesFitTheTerminal(t *testing.T) {
	c, out := testConsole(sized(40, 6))
	c.Observe(evidence.RunStarted{Tests: make([]evidence.Test, 5)})
	c.Observe(evidence.TestEnded{Result: result(test("a"), pass())})
	for i := range 3 {
		c.Observe(evidence.AttemptStarted{Test: test(fmt.Sprint(i, strings.Repeat("商品", 30)))})
	}
	c.print()
	lines := strings.Split(strings.TrimSpace(screen(out.String())), "\n")
	live := lines[len(lines)-3:]
	if !strings.HasPrefix(live[0], "running 0s       checkout › 0商品") || !strings.Contains(live[2], "1/5  0s  1 SECURE") {
		t.Errorf("got %q", live)
	}
	for _, line := range live {
		if runewidth.StringWidth(line) >= 40 {
			t.Errorf("%q would wrap", line)
		}
	}
}

func TestPauseHoldsOutputBack(t *testing.T) {
	c, out := testConsole(sized(80, 24))
	c.Observe(evidence.RunStarted{Tests: make([]evidence.Test, 2)})
	resume := c.Pause()
	c.Observe(evidence.Notice{Text: "meanwhile"})
	if got := screen(out.String()); got != "Running 2 tests\n\n" {
		t.Errorf("during the pause: %q", got)
	}
	resume()
	resume()
	if got := screen(out.String()); !strings.Contains(got, "note: meanwhile\n") || !strings.Contains(got, "0/2") || c.pauses != 0 {
		t.Errorf("after the pause: %q", got)
	}
}

func TestPlaywrightKeepsTheTerminalUntilTheSummary(t *testing.T) {
	r := sample()
	c, out := testConsole(sized(80, 24))
	c.LeaveProgressToSuite()
	if replay(c, r); out.String() != "note: "+r.Notices[0]+"\n" {
		t.Errorf("got %q", out)
	}
	if c.Summary(r); !strings.Contains(out.String(), "Failed (exit 1)") {
		t.Errorf("got %q", out)
	}
}

func TestColourSettings(t *testing.T) {
	for env, want := range map[string]bool{"": false, "FORCE_COLOR=1": true, "FORCE_COLOR=0": false, "FORCE_COLOR=1 NO_COLOR=1": false} {
		got := detect(&strings.Builder{}, func(name string) string {
			_, rest, _ := strings.Cut(env, name+"=")
			return rest[:min(1, len(rest))]
		})
		if got.colour != want || got.size != nil {
			t.Errorf("%q: got %+v", env, got)
		}
	}
}

func TestFailsOnlyOn(t *testing.T) {
	for failing, want := range map[string]string{
		"firefox/desktop firefox/iPhone 15":    "fails only on firefox",
		"chromium/iPhone 15 firefox/iPhone 15": "fails only on iPhone 15",
		"firefox/desktop":                      "fails only on firefox/desktop",
		"chromium/desktop chromium/iPhone 15 firefox/desktop firefox/iPhone 15": "",
	} {
		var results []evidence.Result
		for _, place := range []string{"chromium/desktop", "chromium/iPhone 15", "firefox/desktop", "firefox/iPhone 15"} {
			browser, device, _ := strings.Cut(place, "/")
			a := pass()
			if strings.Contains(failing, place) {
				a = fail(classify.Finding, 1, "wrong")
			}
			results = append(results, result(on(test("t"), browser, device), a))
		}
		if got := confined(results)[test("t").ID]; got != want {
			t.Errorf("%s: got %q", failing, got)
		}
	}
}

func TestLongRunsAreFolded(t *testing.T) {
	var results []evidence.Result
	for i := range 500 {
		results = append(results, result(test(fmt.Sprint("never ", i))))
	}
	for i := range 40 {
		results = append(results, result(test(fmt.Sprint("down ", i)), fail(classify.Unreachable, 5, "refused")))
	}
	for i := range 8 {
		steady, shaky := test("steady"), test("shaky")
		steady.Repeat, shaky.Repeat = i, i
		attempts := []evidence.Attempt{fail(classify.Finding, 8, "wrong"), pass()}
		results = append(results, result(steady, pass()), result(shaky, attempts[min(1, i%4):]...))
	}
	c, out := testConsole(terminal{})
	c.Summary(reportOf(results...))
	golden.Check(t, "folded.txt", out.String())
}
