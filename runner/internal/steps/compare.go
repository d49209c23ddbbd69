package steps

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"retrial/runner/internal/attempt"
	"retrial/runner/internal/page"
	"retrial/specs"
	"retrial/specs/jsregex"
)

// contains checks a text that is not in the page.
func (a *activeAttempt) contains(what, got string, want specs.Text) error {
	return a.compare(what, "contain", got, want, strings.Contains)
}

func (a *activeAttempt) equals(what, got string, want specs.Text) error {
	return a.compare(what, "be", got, want, func(got, want string) bool { return got == want })
}

// equalsJSON checks a JSON value: a string by its text, and anything else by what it means.
func (a *activeAttempt) equalsJSON(what string, got json.RawMessage, want specs.Text) error {
	var one, other any
	isData := !want.Regex && len(got) > 0 && got[0] != '"' && json.Unmarshal(got, &one) == nil && json.Unmarshal([]byte(a.expand(want)), &other) == nil
	// Two ids of 64 bits may be one float.
	isWhole := strings.Trim(string(got)+a.expand(want), "-0123456789") == ""
	if isData && !isWhole && reflect.DeepEqual(one, other) {
		return nil
	}
	return a.equals(what, asText(got), want)
}

func (a *activeAttempt) compare(what, relation, got string, want specs.Text, holds func(got, want string) bool) error {
	value := a.expand(want)
	authored, shown := quote(want.Typed), quote(value)
	matches := holds(got, value)
	if want.Regex {
		re, err := jsregex.Compile(value, want.Flags)
		if err == nil {
			matches, err = re.Match(got)
		}
		if err != nil {
			return invalid("%v", err)
		}
		relation, authored, shown = "match", "/"+want.Typed+"/", "/"+value+"/"
	}
	if matches {
		return nil
	}
	return &failure{
		kind: page.Mismatch, expected: fmt.Sprintf("%s to %s %s", what, relation, authored),
		shown: fmt.Sprintf("%s to %s %s", what, relation, shown), received: quote(got),
		message: fmt.Sprintf("expected %s to %s %s, got %s", what, relation, shown, quote(got)),
	}
}

// checkJSON checks the values at paths in a body. Whose names the body, such as "the reply".
func (a *activeAttempt) checkJSON(whose string, body []byte, checks []specs.Check) error {
	for _, check := range checks {
		value, missing := valueAt(whose, body, check.Path)
		if missing != nil {
			return missing
		}
		if err := a.equalsJSON(strings.TrimSuffix(whose+"'s "+check.Path, "'s ."), value, check.Expected); err != nil {
			return err
		}
	}
	return nil
}

// valueAt follows a dotted path of keys and indexes into JSON. A list has a length, and "." is the whole body, JSON or not.
func valueAt(whose string, body []byte, path string) (json.RawMessage, *failure) {
	if path == "." {
		return body, nil
	}
	missing := &failure{kind: page.Missing, expected: path, detail: attempt.Shorten(string(body), 1000), message: whose + " has no " + path}
	if !gjson.ValidBytes(body) {
		missing.message = whose + " is not JSON, so it has no " + path
		return nil, missing
	}
	value := gjson.ParseBytes(body)
	for key := range strings.SplitSeq(path, ".") {
		if value.IsArray() && key == "length" {
			value = gjson.Parse(strconv.Itoa(len(value.Array())))
		} else if value = value.Get(gjson.Escape(key)); !value.Exists() {
			return nil, missing
		}
	}
	return json.RawMessage(value.Raw), nil
}
