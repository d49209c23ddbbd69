package jssource

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ReplaceLocator returns the text with another Playwright locator in place of the one that is made on a line.
// It refuses unless the line holds exactly one chain of calls that spells out all of from, with literals.
func (f File) ReplaceLocator(line int, from, to string) (string, error) {
	text := f.text
	wanted := readChain("." + from)
	if len(wanted) > 0 && wanted[len(wanted)-1].end <= len(from) {
		wanted = nil // some of it is not made of literals
	}
	var edits []string
	for _, at := range memberCall.FindAllStringIndex(f.code, -1) {
		first := 1 + strings.Count(text[:at[0]], "\n")
		if first > line || first < line-20 || len(wanted) == 0 {
			continue
		}
		replacement, length := replaceChain(text[at[0]:], wanted, to)
		end := at[0] + length
		if length > 0 && first+strings.Count(text[at[0]:end], "\n") >= line && !afterLocator.MatchString(f.code[max(0, at[0]-200):at[0]]) {
			edits = append(edits, text[:at[0]]+replacement+text[end:])
		}
	}
	switch len(edits) {
	case 0:
		return "", fmt.Errorf("line %d does not spell it out in one piece: %s", line, f.whyNotSpelled(line, from, wanted))
	case 1:
		return edits[0], nil
	}
	return "", fmt.Errorf("it is on line %d more than once", line)
}

// whyNotSpelled says what a line has in place of a locator's whole chain.
func (f File) whyNotSpelled(line int, from string, wanted []chainCall) string {
	if len(wanted) == 0 && nestedLocator.MatchString(from) {
		return "it has another locator inside it"
	}
	reason := "it may have moved"
	for _, at := range memberCall.FindAllStringIndex(f.code, -1) {
		if 1+strings.Count(f.text[:at[0]], "\n") != line {
			continue
		}
		code := f.text[at[0]:]
		chain := readChain(code)
		isTail := len(chain) > 0 && len(chain) < len(wanted) && slices.EqualFunc(chain, wanted[len(wanted)-len(chain):], sameCall)
		switch {
		case makerCall.MatchString(code) && len(chain) == 0:
			return "it is built from variables"
		case isTail:
			reason = "it goes on from a locator that is made elsewhere"
		}
	}
	return reason
}

const (
	makers = `locator|getBy\w+|frameLocator|contentFrame|filter|first|last|nth|and|or|visible`
	// jsString leaves out a template that holds an expression.
	jsString = quotedString + "|`(?:[^`\\\\$]|\\\\.|\\$[^{`])*`"
	jsValue  = jsString + `|` + regexLiteral + `[a-z]*|-?\d+|true|false`
	jsOption = `(\w+)\s*:\s*(` + jsValue + `)`
)

var (
	memberCall = regexp.MustCompile(`\.\w+\(`)
	// afterLocator matches the end of a text after which a call would be the middle of a chain.
	afterLocator = regexp.MustCompile(`\.(?:` + makers + `)\([^()]*\)\s*$`)
	makerCall    = regexp.MustCompile(`^\s*\.(?:` + makers + `)\(`)
	literalCall  = regexp.MustCompile(`^\s*\.(` + makers + `)\(\s*(` + jsValue + `)?[\s,]*(\{(?:[\s,]*` + jsOption + `)*[\s,]*\})?[\s,]*\)`)
	// selectorAction is the older style, as in page.click('#apply').
	selectorAction = regexp.MustCompile(`^\.(click|dblclick|hover|tap|fill|type|press|check|uncheck|selectOption|setInputFiles|setChecked|focus|textContent|innerText|innerHTML|inputValue|getAttribute|is[A-Z]\w+)\(\s*(` + jsString + `)\s*(?:,\s*|\))`)
	nestedLocator  = regexp.MustCompile(`(: |\.(and|or|locator)\()(locator|getBy\w+)\(`)
	optionEntry    = regexp.MustCompile(jsOption)
	stringLiteral  = regexp.MustCompile(jsString)
	escapeSequence = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|.)`)
)

// replaceChain gives what is to stand in place of the first length bytes of code, or 0 if it begins otherwise.
func replaceChain(code string, wanted []chainCall, to string) (replacement string, length int) {
	if m := selectorAction.FindStringSubmatch(code); m != nil && slices.EqualFunc(readChain(".locator("+m[2]+")"), wanted, sameCall) {
		return "." + quotedLike(m[2], to) + "." + m[1] + "(", len(strings.TrimSuffix(m[0], ")"))
	}
	chain := readChain(code)
	if !slices.EqualFunc(chain, wanted, sameCall) {
		return "", 0
	}
	length = chain[len(chain)-1].end
	if makerCall.MatchString(code[length:]) {
		return "", 0
	}
	return "." + quotedLike(code[:length], to), length
}

// chainCall is one call of a locator, in a form that is the same for all ways of writing it.
type chainCall struct {
	meaning string
	end     int // in the code
}

func sameCall(a, b chainCall) bool { return a.meaning == b.meaning }

// readChain reads the calls at the start of code that make a locator from literals.
func readChain(code string) []chainCall {
	var chain []chainCall
	for end := 0; ; {
		m := literalCall.FindStringSubmatch(code[end:])
		if m == nil {
			return chain
		}
		end += len(m[0])
		var options []string
		for _, o := range optionEntry.FindAllStringSubmatch(m[3], -1) {
			if o[1] != "exact" || o[2] != "false" {
				options = append(options, o[1]+": "+literalValue(o[2]))
			}
		}
		slices.Sort(options)
		for _, meaning := range meaningsOf(m[1], literalValue(m[2]), options) {
			chain = append(chain, chainCall{meaning, end})
		}
	}
}

func meaningsOf(method, argument string, options []string) []string {
	switch method {
	case "first":
		return []string{"nth 0"}
	case "last":
		return []string{"nth -1"}
	case "frameLocator":
		return append(meaningsOf("locator", argument, nil), "contentFrame ")
	case "locator":
		return append(selectorMeanings(argument), options...)
	case "filter":
		return options
	}
	return []string{strings.Join(append([]string{method, argument}, options...), " ")}
}

// selectorMeanings reads a quoted selector as the calls that Playwright prints for it.
func selectorMeanings(quoted string) []string {
	selector, _ := strconv.Unquote(quoted) // literalValue has quoted it; a regular expression means nothing here
	var meanings []string
	for part := range strings.SplitSeq(selector, ">>") {
		part = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(part), "xpath="), "css=")
		switch number, isNth := strings.CutPrefix(part, "nth="); {
		case isNth:
			meanings = append(meanings, "nth "+number)
		case part == "visible=true":
			meanings = append(meanings, "visible: true")
		case strings.HasPrefix(part, `"`):
			meanings = append(meanings, "locator text="+part)
		default:
			meanings = append(meanings, "locator "+part)
		}
	}
	return meanings
}

// literalValue gives a string literal in Go's quoting, and any other literal as it is.
func literalValue(literal string) string {
	if literal == "" || !strings.ContainsAny(literal[:1], "'\"`") {
		return literal
	}
	return strconv.Quote(escapeSequence.ReplaceAllStringFunc(literal[1:len(literal)-1], func(sequence string) string {
		if plain, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
			return plain
		}
		return sequence[1:]
	}))
}

// quotedLike gives code, which has single quotes, the double quotes of a sample that uses those.
func quotedLike(sample, code string) string {
	if !strings.HasPrefix(stringLiteral.FindString(sample), `"`) {
		return code
	}
	return stringLiteral.ReplaceAllStringFunc(code, func(literal string) string {
		return `"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `"`, `\"`).Replace(literal[1:len(literal)-1]) + `"`
	})
}
