package heal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"retrial/healing"
	"retrial/specs"
)

// part is one link of a locator's chain, from the outside in, in either syntax.
type part struct {
	kind    string // as in specs.Target
	value   string
	name    string // beside a role
	named   bool
	hasText []string
}

func specParts(t *specs.Target, variables map[string]string) []part {
	if t == nil {
		return nil
	}
	p := part{kind: t.Kind, value: t.Value.Expand(variables), named: t.Name != nil}
	if t.Name != nil {
		p.name = t.Name.Expand(variables)
	}
	if t.HasText != nil {
		p.hasText = []string{t.HasText.Expand(variables)}
	}
	return append(specParts(t.Within, variables), p)
}

const (
	jsString = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
	jsText   = jsString + `|/(?:[^/\\]|\\.)+/[a-z]*`
)

var (
	// printedCall matches a call in a locator as Playwright prints it, and takes in the calls among its arguments.
	printedCall = regexp.MustCompile(`(\w+)\((` + jsText + `)?((?:` + jsText + `|\((?:` + jsText + `|[^()])*\)|[^()])*)\)`)
	textOption  = regexp.MustCompile(`\b(name|hasText): (` + jsText + `)`)
	escapedRune = regexp.MustCompile(`\\(.)`)
)

// unquote gives the text of a printed string, or the source of a printed regular expression.
func unquote(printed string) string {
	if printed == "" {
		return ""
	}
	return escapedRune.ReplaceAllString(printed[1:strings.LastIndexByte(printed, printed[0])], "$1")
}

func playwrightParts(locator string) []part {
	var parts []part
	for _, call := range printedCall.FindAllStringSubmatch(locator, -1) {
		method, value := call[1], unquote(call[2])
		switch kind := playwrightKinds[method]; {
		case method == "contentFrame" || method == "frameLocator":
			parts = nil
		case kind == "css":
			for selector := range strings.SplitSeq(value, " >> ") {
				parts = append(parts, selectorPart(selector))
			}
		case kind != "":
			parts = append(parts, part{kind: kind, value: value})
		}
		for _, option := range textOption.FindAllStringSubmatch(call[3], -1) {
			if len(parts) == 0 {
				break
			}
			if last := &parts[len(parts)-1]; option[1] == "name" {
				last.name, last.named = unquote(option[2]), true
			} else {
				last.hasText = append(last.hasText, unquote(option[2]))
			}
		}
	}
	return parts
}

var selectorEngine = regexp.MustCompile(`^(text|role|xpath|data-testid)=(\w*)`)

// selectorPart reads what Playwright's locator() takes.
func selectorPart(selector string) part {
	switch engine := selectorEngine.FindStringSubmatch(selector); {
	case engine == nil && (strings.HasPrefix(selector, `"`) || strings.HasPrefix(selector, "'")):
		return part{kind: "text", value: selector}
	case engine == nil || engine[1] == "xpath" || engine[1] == "data-testid":
		return part{kind: "css", value: strings.TrimPrefix(selector, "xpath=")}
	case engine[1] == "role":
		return part{kind: "role", value: engine[2], named: strings.Contains(selector, "[name")}
	}
	return part{kind: "text", value: strings.TrimPrefix(selector, "text=")}
}

var (
	// selectorStep matches one step of a CSS selector or an XPath, with its brackets.
	selectorStep   = regexp.MustCompile(`(?:\[(?:` + jsString + `|[^\]])*\]|\((?:` + jsString + `|[^)])*\)|[^\s>+~/\[(])+`)
	roleAttribute  = regexp.MustCompile(`[\[@]role ?= ?["']?(\w+)`)
	typeAttribute  = regexp.MustCompile(`[\[@]type ?= ?["']?([\w-]+)`)
	hrefAttribute  = regexp.MustCompile(`[\[@]href ?[$*^]?=`)
	controlTag     = regexp.MustCompile(`^(a|button)([^\w-]|$)`)
	textInSelector = regexp.MustCompile(`(?::(?:has-text|text|text-is)\(|(?:text\(\)|\.|normalize-space\(\.?\)) ?[=,] ?)(` + jsString + `)`)
)

// steps cuts the CSS and XPath parts into a part for each step, with the role and the text that the step asks for.
func steps(parts []part) []part {
	var all []part
	for _, p := range parts {
		found := selectorStep.FindAllString(p.value, -1)
		if p.kind != "css" && p.kind != "xpath" || len(found) == 0 {
			all = append(all, p)
			continue
		}
		for _, step := range found {
			next := part{kind: "css", value: step}
			if text := textInSelector.FindStringSubmatch(step); text != nil {
				next.name, next.named = unquote(text[1]), true
			}
			all = append(all, next)
		}
		all[len(all)-1].hasText = p.hasText
	}
	return all
}

func (p part) role() string {
	if p.kind == "role" {
		return strings.ToLower(p.value)
	}
	if role := roleAttribute.FindStringSubmatch(p.value); role != nil && p.kind == "css" && !strings.Contains(p.value, ":not(") && !strings.Contains(p.value, ":has(") {
		return role[1]
	}
	return ""
}

func (p part) isWorded() bool {
	return p.named || !slices.Contains([]string{"css", "testId", "role"}, p.kind)
}

// demands says what the locator checks besides finding its element.
func (u Use) demands() healing.Demands {
	d := healing.Demands{Ambiguous: u.Ambiguous, Inspects: u.Checks != "", Counts: countsRows.MatchString(u.Locator)}
	all := steps(u.parts)
	for i, p := range all {
		d.Texts = append(d.Texts, p.hasText...)
		if i < len(all)-1 {
			if p.role() != "" {
				d.Within = append(d.Within, p.role())
			}
			if p.name != "" {
				d.Texts = append(d.Texts, p.name)
			}
			if p.kind == "text" {
				d.Texts = append(d.Texts, p.value)
			}
			continue
		}
		d.Spelled = strings.TrimSpace(p.value + " " + p.name)
		d.Role, d.Labelled, d.Named = p.role(), p.kind == "label", p.isWorded() && p.kind != "placeholder"
		if p.kind == "css" {
			d.Control, d.Href = controlTag.MatchString(p.value), hrefAttribute.MatchString(p.value)
			if found := typeAttribute.FindStringSubmatch(p.value); found != nil {
				d.Type = found[1]
			}
		}
	}
	return d
}

// requiredTexts lists the plain texts that the page must show for the locator to match anything.
func (u Use) requiredTexts() []string {
	var texts []string
	all := steps(u.parts)
	for i, p := range all {
		texts = append(texts, p.hasText...)
		if p.kind == "css" && p.named && i < len(all)-1 {
			texts = append(texts, p.name)
		}
	}
	// A regular expression, or a text with a variable in it, is not spelled out.
	return slices.DeleteFunc(texts, func(text string) bool {
		return !strings.Contains(u.Locator, text) || strings.Contains(u.Locator, "/"+text+"/")
	})
}

// FindsByCode reports whether the locator picks its element by a test id, CSS or XPath, and not by what it says.
// Only then does its death say nothing about the element's value.
func (u Use) FindsByCode() bool {
	all := steps(u.parts)
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	return (last.kind == "css" || last.kind == "testId") && !last.named && len(last.hasText) == 0
}

var (
	// countsRows matches locators that pick by position, in either syntax, in CSS and in XPath.
	countsRows = regexp.MustCompile(`\bnth[:=(]|\.(first|last)\(\)|:(nth|first|last)-|\[(\d+|last\(\))\]`)
	// stateCondition matches the parts of a locator that ask for a state, and so are an assertion in disguise.
	stateCondition = regexp.MustCompile(`:(checked|enabled|disabled|valid|invalid|focus)\b|\[@?(disabled|checked|selected|open)\b` +
		`|\[@?(aria-(selected|expanded|checked|pressed|current|invalid|disabled|busy)|data-(state|status))\b` +
		`|\.(is-|[\w-]+--)?(active|selected|open|opened|expanded|checked|completed|done|enabled|current|ready|loaded|valid|success|error|editing)([^\w-]|$)` +
		`|\b(checked|pressed|selected|expanded|disabled): (true|false)|\bvisible: false|\blevel: \d|\bhas(Not|NotText)?: `)
)

// unmetCondition refuses where the locator may be dead because the app is in the wrong state.
func (u Use) unmetCondition(lacks string) string {
	if lacks != "" {
		return fmt.Sprintf("the locator asks for the text %q, which is not on the page", lacks)
	}
	if condition := stateCondition.FindString(u.Locator); condition != "" && !u.Ambiguous {
		return fmt.Sprintf("the locator sets a condition (%s), which the page may be failing", strings.Trim(condition, `[ "':>,`))
	}
	return ""
}
