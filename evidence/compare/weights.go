package compare

import (
	"cmp"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"retrial/evidence"
)

// How much a difference explains. Causes stand above their effects: a failed request above the error that it makes the
// page throw, and that above the request that the broken page then never sends.
const (
	weightCrash        = 20
	weightBehindShown  = 16 // the timing that let the page show another reply
	weightShown        = 14 // the failure quotes what only this reply held
	weightFailedReply  = 11
	weightHeldUp       = 11 // a step waited for a late reply, or an action came before a late script
	weightStaleReply   = 10 // an older reply overwrote a newer one, or a read overtook a write
	weightPageError    = 8
	weightLateReply    = 8
	weightOtherState   = 6 // a body with other keys, lengths, flags or states
	weightEarlierStep  = 5
	weightConsoleError = 4
	weightOtherOrder   = 4
	weightLoneRequest  = 3
	weightFailingStep  = 1 // what weighs less than this explains nothing
	weightNothing      = 0

	bonusLatestAction = 1
	bonusScript       = 1 // an action can be lost without it
	bonusNamed        = 1 // the failing step names what the request's path does
	penaltyPassedOver = 1 // it was a call of the API, and actions went through after it
	penaltyEarlier    = 5 // it was a read by a page that has since been left
	penaltyOtherSite  = 5
	penaltyRecovered  = 8 // the same endpoint answered well after it, in time
)

// scope is the part of an attempt that its failing step could depend on.
type scope struct {
	step     int   // the failing step, or its counterpart; None when there is none
	start    int64 // of that step
	end      int64
	action   int64 // the start of the latest action before it
	document int64 // when the page that it ran on was asked for
	site     string
}

func newScope(t Timeline, step int) scope {
	s := scope{step: step, start: math.MaxInt64, end: math.MaxInt64}
	before := t.Steps
	if step != None {
		s.start, s.end, before = t.Steps[step].AtMS, t.Steps[step].AtMS+t.Steps[step].DurationMS, t.Steps[:step]
	}
	for _, earlier := range before {
		if IsAction(earlier) {
			s.action = earlier.AtMS
		}
	}
	for _, r := range t.Requests {
		if r.Type != "document" || r.Background {
			continue
		}
		// A frame's document is not the page's: browsers mark it by its destination.
		inFrame := strings.HasSuffix(r.RequestHeaders["sec-fetch-dest"], "frame")
		if s.site = cmp.Or(s.site, site(r)); !inFrame && site(r) == s.site && r.AtMS <= s.start {
			s.document = r.AtMS
		}
	}
	return s
}

func site(r evidence.Request) string {
	host, _, _ := split(r.URL)
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// telemetry matches the paths to which pages report about themselves. Nothing on a page waits for those.
var telemetry = regexp.MustCompile(`(?i)/(analytics|beacons?|collect|heartbeat|metrics|ping|rum|telemetry|track|tracking)(/|$)`)

// counts reports whether a request can make a difference at all.
func (c *comparison) counts(side int, r evidence.Request) bool {
	return (!r.Background || r.Type == "websocket") && !r.Cancelled() && r.AtMS <= c.scope[side].end
}

// weigh adjusts the weight of a difference in a request by how likely the failing step is to depend on it.
func (c *comparison) weigh(weight, side int, r evidence.Request) int {
	s := c.scope[side]
	_, path, _ := split(r.URL)
	named := c.clues.names(path)
	if telemetry.MatchString(path) && !named {
		return weightNothing
	}
	if named {
		weight += bonusNamed
	}
	if r.AtMS >= s.action {
		weight += bonusLatestAction
	}
	if s.site != "" && site(r) != s.site {
		weight -= penaltyOtherSite
	}
	if r.AtMS < s.document && isRead(r) && r.Type != "document" {
		weight -= penaltyEarlier
	}
	return weight
}

func isRead(r evidence.Request) bool { return r.Method == "GET" || r.Method == "HEAD" }

// clues are the words of a failure, by which a difference can be tied to it.
type clues struct {
	step     []string // of the failing step's title
	expected []string // what was looked for and not seen
	received []string // what was seen and not looked for
	inOrder  []string // all that was seen, where only its order was wrong
}

func newClues(t Timeline) clues {
	var c clues
	if step := t.FailingStep(); step != None {
		c.step = words(t.Steps[step].Title)
	}
	if f := t.Failure; f != nil {
		expected, received := words(matcherPhrase.ReplaceAllString(f.Expected, "")), words(f.Received)
		if len(received) > 1 && slices.Equal(slices.Sorted(slices.Values(expected)), slices.Sorted(slices.Values(received))) {
			c.inOrder = received
		}
		expected = append(expected, words(quoted(f.Locator))...)
		c.expected, c.received = without(expected, received), without(received, expected)
	}
	return c
}

var (
	word          = regexp.MustCompile(`\d+(?:\.\d+)?|\pL{2,}`)
	matcherPhrase = regexp.MustCompile(`^(not )?to [a-z ]+`)
	quotedText    = regexp.MustCompile(`"[^"]*"|'[^']*'`)
)

// words splits text into lower-case words and numbers. 90.00 and 90 are the same number.
func words(text string) []string {
	all := word.FindAllString(strings.ToLower(text), -1)
	for i, w := range all {
		if strings.Contains(w, ".") {
			all[i] = strings.TrimSuffix(strings.TrimRight(w, "0"), ".")
		}
	}
	return all
}

func quoted(text string) string { return strings.Join(quotedText.FindAllString(text, -1), " ") }

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(w string) bool { return slices.Contains(unwanted, w) })
}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(w string) bool { return slices.Contains(b, w) })
}

// names reports whether the failing step has a word of a request's path.
func (c clues) names(path string) bool {
	path, _ = url.PathUnescape(path)
	return shares(slices.DeleteFunc(words(path), func(w string) bool { return len(w) < 4 }), c.step)
}

// shows reports whether the failure quotes the difference between two texts: it received what only the bad one has, or
// it missed what only the good one has.
func (c clues) shows(badText, goodText string) bool {
	inBad, inGood := words(badText), words(goodText)
	hasOrder := func(text []string) bool { return slices.Equal(without(text, without(text, c.inOrder)), c.inOrder) }
	if c.inOrder != nil {
		return hasOrder(inBad) && !hasOrder(inGood)
	}
	return shares(without(c.received, inGood), inBad) || shares(without(c.expected, inBad), inGood)
}
