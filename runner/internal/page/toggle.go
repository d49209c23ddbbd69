package page

import (
	"errors"
	"time"
)

// toggleNews is how long the report of a document that is gone may take to arrive, if it was ever sent.
const toggleNews = time.Second

// watchToggle asks, ahead of the click, whether a checkbox takes it. If the click also leaves the page, there is no
// document to ask afterwards. The function that it returns is for that case, and says whether the step has failed.
func (a *actor) watchToggle(t target) (verify func() error) {
	if a.Verb != "check" && a.Verb != "uncheck" {
		return func() error { return nil }
	}
	news := make(chan answer, 1)
	go func() {
		told, _ := a.call(t.frame, "afterClick", request{ID: t.ID})
		news <- told
	}()
	_, _ = a.call(t.frame, "whenAsked", request{ID: t.ID}) // if the page does not answer, the input says so
	return func() error {
		var told answer
		select {
		case told = <-news:
		case <-time.After(toggleNews):
		}
		if told.Kind == "" {
			return nil
		}
		// A filter may be a link, whose next page shows the box ticked.
		err := Expect(a.ctx, a.page, a.locator, []Matcher{{Name: "toBeChecked", Not: a.Verb == "uncheck"}})
		if failure, failed := errors.AsType[*Failure](err); failed && failure.Kind != NoAnswer {
			return &Failure{Kind: Unfit, Received: told.Received + ", which led to another page", Waited: failure.Waited, Acted: true}
		}
		return err
	}
}
