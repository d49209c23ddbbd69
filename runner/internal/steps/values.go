package steps

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"retrial/evidence"
	"retrial/runner/internal/attempt"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

func (a *activeAttempt) set(name, value string) {
	a.variables[name] = value
	a.Redactor.AddNamed(name, value)
}

func (a *activeAttempt) save(ctx context.Context, s *step) error {
	if s.Key != "" {
		return a.saveStored(ctx, s)
	}
	return refused(a.inspectOrHeal(ctx, s, func(ctx context.Context) error {
		value, password, err := page.Read(ctx, a.page, a.inspected(s), s.From, a.expand(s.Value))
		if err != nil {
			return err
		}
		if password {
			a.Redactor.Add(value)
		}
		a.set(s.SaveAs, value)
		return nil
	}), s.Target)
}

// screenshot is evidence, so its failure is a warning and changes no verdict.
func (a *activeAttempt) screenshot(ctx context.Context, s *step) error {
	name := strings.TrimSuffix(a.expand(s.Value), ".png") + ".png"
	var png []byte
	err := a.within(ctx, s, a.StepTimeout, func(ctx context.Context) (err error) {
		png, err = a.page.Screenshot(ctx, s.FullPage)
		return err
	})
	if err != nil {
		a.Recorder.Warn("the screenshot " + name + " could not be taken: " + a.explain(err).message)
		return ctx.Err()
	}
	s.record.Screenshot = a.Recorder.AttachNext(name, evidence.Attachment{Data: png, Always: true})
	return nil
}

var (
	function = regexp.MustCompile(`^\s*(async\s+)?(function\s*\(\s*\)|\(\s*\)\s*=>)`)
	// What engines say of a script that is only valid as a function's body. Nothing of it has run then.
	needsFunction = regexp.MustCompile(`(?i)illegal return|return not in function|return statements are only|await is only valid`)
)

func (a *activeAttempt) evaluate(ctx context.Context, s *step) error {
	script := a.expand(s.Value)
	if function.MatchString(script) {
		script = "(" + strings.TrimRight(script, "; \n") + "\n)()"
	}
	began := a.Recorder.Now()
	var result json.RawMessage
	var thrown *driver.ScriptError
	err := a.within(ctx, s, a.StepTimeout, func(ctx context.Context) (err error) {
		result, err = a.page.Evaluate(ctx, script)
		if errors.As(err, &thrown) && thrown.Name == "SyntaxError" && needsFunction.MatchString(thrown.Message) {
			if !strings.ContainsAny(strings.TrimRight(script, "; \n"), ";\n") && !strings.Contains(script, "return") {
				script = "return " + script
			}
			result, err = a.page.Evaluate(ctx, "(async () => {"+script+"\n})()")
		}
		return err
	})
	if s.SaveAs == "" && s.Equals == nil { // a script whose result nobody wants is there to act
		a.Recorder.Acted(began, a.Recorder.Now())
		if errors.Is(err, driver.ErrNavigated) {
			return a.follow(ctx, s)
		}
	}
	switch {
	case errors.As(err, &thrown):
		return &failure{kind: thrown.Name, message: "the script threw " + thrown.Error(), received: thrown.Error(),
			thrown: &attempt.Thrown{Name: thrown.Name, Message: thrown.Message, Stack: thrown.Stack, InPage: true}}
	case err != nil:
		return orTimeout(err, "timeout", "the script did not finish")
	}
	if s.SaveAs != "" {
		a.set(s.SaveAs, asText(result))
	}
	if s.Equals == nil {
		return nil
	}
	return a.equalsJSON("the script's result", result, *s.Equals)
}

// asText is a JSON string's content, or any other value as it is written.
func asText(value json.RawMessage) string {
	var text string
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}
