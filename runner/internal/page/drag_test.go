package page_test

import (
	"testing"
	"time"

	"retrial/runner/internal/page"
)

func TestADragFindsASourceThatMovesAtTheLastMoment(t *testing.T) {
	tab := open(t, `<div id=gap style="height: 100px"></div><p id=from>From</p><p id=to style="position: fixed; top: 300px">To</p>
<script>heard = []; for (const type of ["mousedown", "mouseup"]) addEventListener(type, (e) => heard.push(type + " " + e.target.id))</script>`)
	hideGap := func(page.Found) { evaluate(t, tab, "gap.hidden = true") }
	_, err := page.Act(within(t, time.Minute), tab, css("#from"), page.Action{Verb: "drag", To: css("#to"), Before: hideGap})
	must(t, err)
	if got := evaluate(t, tab, "heard.join()"); got != "mousedown from,mouseup to" {
		t.Errorf("the page heard %s", got)
	}
}
