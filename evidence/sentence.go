package evidence

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// sentences word each verb, of a spec or of Playwright. TARGET, VALUE and REST stand for the parts of a step.
var sentences = map[string]string{
	"goto": "Open REST", "reload": "Reload the page", "back": "Go back", "goBack": "Go back", "goForward": "Go forward",
	"setContent": "Set the content of the page", "focus": "Move the focus to TARGET",
	"click": "Click TARGET", "dblclick": "Double-click TARGET", "hover": "Point at TARGET", "tap": "Tap TARGET",
	"fill": "Fill in TARGET with VALUE", "type": "Type VALUE into TARGET", "keyboard.type": "Type VALUE", "keyboard.insertText": "Type VALUE",
	"press": "Press REST in TARGET", "keyboard.press": "Press REST", "check": "Tick TARGET", "uncheck": "Untick TARGET",
	"select": "Choose REST in TARGET", "selectOption": "Choose an option in TARGET", "upload": "Upload REST through TARGET",
	"setInputFiles": "Upload through TARGET", "drag": "Drag TARGET REST", "download": "Download through TARGET", "scroll": "Scroll to TARGET REST",
	"expect": "Expect TARGET REST", "waitFor": "Wait for TARGET REST", "waitForTimeout": "Wait", "evaluate": "Run a script REST",
	"request": "Send the request REST", "mock": "Mock the request REST", "route": "Mock requests", "save": "Save REST from TARGET",
	"screenshot": "Take the screenshot REST", "dialog": "Answer the next dialog: REST", "tab": "Change the tab: REST",
}

// emptyParts are what is left of a sentence whose step has no target.
var emptyParts = regexp.MustCompile(`( (in|into|from|through|to))? TARGET`)

var timeoutOption = regexp.MustCompile(` \{ timeout: \d+ \}$`)

// Sentence is the step as a tester would write it, such as: Click the "Save" button.
func (s Step) Sentence() string {
	verb, rest, _ := strings.Cut(s.Title, " ")
	sentence, known := sentences[verb]
	if !known {
		return s.Title
	}
	var key string
	if before, after, found := strings.Cut(rest, " in {"); verb == "press" && found {
		key, rest = before, "{"+after
	}
	target, rest := cutTarget(timeoutOption.ReplaceAllString(rest, ""))
	if after, found := strings.CutPrefix(rest, "to {"); verb == "drag" && found {
		to, _ := cutTarget("{" + after)
		rest = "to " + to
	}
	if after, found := strings.CutPrefix(rest, "page "); verb == "expect" && found {
		target, rest = "the page", after
	}
	switch {
	case target != "":
	case rest != "" && !strings.Contains(sentence, "REST"): // a target of a form that has no wording
		target, rest = rest, ""
	default:
		sentence = emptyParts.ReplaceAllString(sentence, "")
	}
	rest = cmp.Or(key, rest, map[string]string{"press": "a key", "keyboard.press": "a key"}[verb])
	if rest == "" {
		sentence = strings.ReplaceAll(sentence, " REST", "")
	}
	return strings.NewReplacer("TARGET", target, "REST", rest, "VALUE", inQuotes(s.Value)).Replace(sentence)
}

// cutTarget words the locator at the start of a text, and returns what follows it.
func cutTarget(text string) (target, rest string) {
	const longest = 1000
	if strings.HasPrefix(text, "{") {
		for i, c := range text[:min(len(text), longest)] {
			var keys map[string]any
			if c == '}' && yaml.Unmarshal([]byte(text[:i+1]), &keys) == nil {
				return wordTarget(keys), strings.TrimSpace(text[i+1:])
			}
		}
		return "", text
	}
	keys, rest := readPlaywrightLocator(text)
	if keys == nil {
		return "", text
	}
	return wordTarget(keys), strings.TrimSpace(rest)
}

var (
	roleNouns = map[string]string{"textbox": "field", "searchbox": "search field", "combobox": "drop-down", "spinbutton": "number field",
		"img": "image", "listitem": "list item", "menuitem": "menu item", "radio": "radio button", "columnheader": "column header"}
	targetPhrases = [][2]string{{"text", "%s"}, {"label", "the %s field"}, {"placeholder", "the %s field"}, {"alt", "the %s image"},
		{"title", "the element titled %s"}, {"testId", "the %s element"}, {"css", "the %s element"}, {"xpath", "the %s element"}}
)

// wordTarget takes a target with the keys that a spec gives it.
func wordTarget(keys map[string]any) string {
	phrase := "the element"
	if role, has := keys["role"].(string); has {
		phrase = "the " + cmp.Or(roleNouns[role], role)
		if keys["name"] != nil {
			phrase = "the " + inQuotes(keys["name"]) + strings.TrimPrefix(phrase, "the")
		}
	}
	for _, kind := range targetPhrases {
		if value := keys[kind[0]]; value != nil {
			phrase = fmt.Sprintf(kind[1], inQuotes(value))
		}
	}
	if keys["hasText"] != nil {
		phrase += " that says " + inQuotes(keys["hasText"])
	}
	if nth, has := keys["nth"].(int); has && nth >= 0 {
		phrase += " (number " + strconv.Itoa(nth+1) + ")"
	} else if has {
		phrase += " (number " + strconv.Itoa(-nth) + " from the end)"
	}
	for _, around := range []string{"within", "frame"} {
		if outer, has := keys[around].(map[string]any); has {
			phrase += " in " + wordTarget(outer)
		}
	}
	return phrase
}

func inQuotes(value any) string {
	if pattern, isRegex := value.(map[string]any); isRegex {
		return fmt.Sprint("/", pattern["regex"], "/")
	}
	return fmt.Sprint("“", value, "”")
}

const jsText = `'(?:\\.|[^'\\])*'|/(?:\\.|[^/\\])+/[a-z]*`

var (
	playwrightCall = regexp.MustCompile(`^\.?(\w+)\((` + jsText + `|-?\d+)?(?:, )?(?:\{ (?:(name|hasText): (` + jsText + `))?(?:(?:, )?exact: true)? \})?\)`)
	playwrightKeys = map[string]string{"getByRole": "role", "getByText": "text", "getByLabel": "label", "getByPlaceholder": "placeholder",
		"getByAltText": "alt", "getByTitle": "title", "getByTestId": "testId", "locator": "css", "frameLocator": "css"}
)

// readPlaywrightLocator turns a chain such as getByRole('row').getByText('Ada') into a spec's keys. It returns nil for
// a chain with any part that those cannot express.
func readPlaywrightLocator(text string) (keys map[string]any, rest string) {
	for text != "" && text[0] != ' ' {
		call := playwrightCall.FindStringSubmatch(text)
		if call == nil || keys == nil && playwrightKeys[call[1]] == "" {
			return nil, ""
		}
		switch method := call[1]; method {
		case "first", "nth":
			keys["nth"], _ = strconv.Atoi(cmp.Or(call[2], "0"))
		case "last":
			keys["nth"] = -1
		case "filter", "contentFrame":
		default:
			if playwrightKeys[method] == "" {
				return nil, ""
			}
			inner := map[string]any{playwrightKeys[method]: jsValue(call[2])}
			if keys != nil {
				inner["within"] = keys
			}
			keys = inner
		}
		if call[3] != "" {
			keys[call[3]] = jsValue(call[4])
		}
		text = text[len(call[0]):]
	}
	return keys, text
}

func jsValue(source string) any {
	if strings.HasPrefix(source, "/") {
		return map[string]any{"regex": source[1:strings.LastIndex(source, "/")]}
	}
	return strings.NewReplacer(`\'`, `'`, `\\`, `\`).Replace(strings.TrimSuffix(strings.TrimPrefix(source, "'"), "'"))
}
