package specs

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestOtherSpellingsMeanTheSame(t *testing.T) {
	const beside = "\n        "
	for canonical, others := range map[string][]string{
		"click: {text: Save}":                                           {"click: Save", "Click: {TEXT: Save}", "click: 'Save'", "click: !!str Save", "click:" + beside + "text: Save"},
		"click: {text: 'Sure?'}":                                        {"click: {text: Sure?}"},
		"click: {testId: a, nth: -1}":                                   {"click: {test-id: a, nth: last}", "click: {data-testid: a, nth: '-1'}", "click: {test_id: a, nth: -01, button: left}"},
		"click: {text: a, timeout: 1500ms}":                             {"click: a" + beside + "timeout: 1.5 seconds", "timeout: 1s500ms" + beside + "click: a"},
		"click: {text: a, heal: off}":                                   {"click: {text: a, heal: false, knownIssue: false}"},
		"click: {text: a, modifiers: [Meta]}":                           {"click: {text: a, modifiers: cmd}"},
		"dblclick: {role: button}":                                      {"doubleClick: {role: Button}"},
		"reload: true":                                                  {"reload", "reload:", "reload: {}", "reload: Yes"},
		"press: Control+Shift+ArrowUp":                                  {"press: ctrl + shift + up", "press: {key: CONTROL+SHIFT+ARROWUP}"},
		"press: 'Control++'":                                            {"press: Ctrl++"},
		"clock: 2030-01-31T00:00:00":                                    {"clock: 2030-01-31", "clock: {time: '2030-01-31 00:00', frozen: no}"},
		"expect: {text: a, toHaveCSS: {font-size: 1px}}":                {"expect: {text: a, toHaveCss: {fontSize: 1px}}", "expect: {text: a, toHaveCSS: [font-size, 1px]}"},
		"request: {url: /a, expect: {b.0.c: 1}}":                        {"request: {url: /a, expect: {b: {0: {c: 1}}}}", "request: {url: /a, expect: {'$.b[0].c': 1}}"},
		"press: F5":                                                     {"press: f5"},
		"fill: {label: a, value: 'null'}":                               {"fill: {label: a, value: null}"},
		"fill: {label: a, value: '0x1F'}":                               {"fill: {label: a, value: 0x1F}"},
		"fill: {label: a, value: '1e3'}":                                {"fill: {label: a, value: 1e3}"},
		"fill: {label: a, value: '2030-1-02'}":                          {"fill: {label: a, value: 2030-1-02}"},
		"fill: {label: a, value: 'No'}":                                 {"fill: {label: a, value: No}"},
		"goto: '/a#b'":                                                  {"goto: /a#b", "goto: /a#b # c", "goto: /a#b #"},
		"select: {label: a, value: [b]}":                                {"selectOption: {label: a, option: b}"},
		"drag: {from: {text: a}, to: b}":                                {"drag: {text: a, to: {text: b}}"},
		"dialog: {action: accept, answer: a}":                           {"dialog: {answer: a}", "dialog: {accept: true, promptText: a}"},
		"request: {url: /a, method: POST, json: {b: 1}}":                {"request: {url: /a, data: {b: 1}}", `request: {url: /a, json: '{"b":1}'}`},
		"request: {url: /a, save: {b: c.0.d, e: .}}":                    {`request: {method: get, url: /a, save: {b: "$.c[0].d", e: $}}`},
		"check: {label: a, within: {css: b}, frame: {css: c}}":          {"check: {label: a, within: {css: b, frame: c}}"},
		"expect: {text: a, toHaveAttribute: {name: href, value: /x}}":   {"expect: {text: a, toHaveAttribute: {href: /x}}", "expect: {text: a, toHaveAttribute: [href, /x]}"},
		"expect: {text: a, toHaveAttribute: {name: open}}":              {"expect: {text: a, toHaveAttribute: open}"},
		"expect: {text: a, toBeChecked: false}":                         {"expect: {text: a, not: true, toBeChecked: true}", "expect: {text: a, not: {toBeChecked: true}}", "expect: {text: a, not.toBeChecked: true}"},
		"expect: {text: a, toBeChecked: true}":                          {"expect: {text: a, not: {to_be_checked: false}}", "expect: a" + beside + "toBeChecked: true"},
		"expect: {toHaveURL: '/search?q=milk&page=2'}":                  {"expect: {toHaveUrl: /search?q=milk&page=2}"},
		"click: {role: link, name: b, within: {role: link, name: a}}":   {"click: {within: &t {role: link, name: a}, <<: *t, name: b}"},
		"click: {text: {regex: '(?<=a)b'}, hasText: {regex: '[^]\\1'}}": {`click: {text: {Regex: "(?<=a)b"}, hasText: {regex: "[^]\\1"}}`},
		"click: {css: 'button:::['}":                                    {`click: {"css": "button:::["}`},
	} {
		want := meaning(mustSteps(t, canonical))
		for _, other := range others {
			if got := meaning(mustSteps(t, other)); got != want {
				t.Errorf("%s\n got %s\nwant %s", other, got, want)
			}
		}
	}
}

// savedForms are the ways in which editors and systems save the same text.
var savedForms = map[string]func(string) string{
	"a byte order mark": func(text string) string { return "\ufeff" + text },
	"CRLF":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"CR":                func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	"UTF-16LE": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	},
	"UTF-16BE": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
}

func TestSavedFormsMeanTheSame(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "hunter2")
	t.Chdir("testdata/project")
	forms := map[string]func(string) string{
		"document marks":  func(text string) string { return "---\n" + text + "...\n---\n" },
		"trailing spaces": func(text string) string { return strings.ReplaceAll(text, "\n", "  \n") },
		"lines of tabs":   func(text string) string { return strings.ReplaceAll(text, "\n", "\n\t\n") },
		"upper-case keys": func(text string) string {
			keys := regexp.MustCompile(`\b(tests|steps|name|click|testId|toHaveText|baseURL|webServer|command|retries):`)
			return keys.ReplaceAllStringFunc(text, strings.ToUpper)
		},
	}
	for name, form := range savedForms {
		forms[name] = form
	}
	understand := func(spec, config string) string {
		tests, err := parseSpec(spec)
		var c Config
		r, root := newSession(Config{}).parse("retrial.yaml", []byte(config))
		if !root.absent() {
			r.configFile(root, &c)
		}
		return fmt.Sprint(meaning(tests), meaning(c), err, r.err())
	}
	spec, config := strings.ReplaceAll(read(t, "shop.spec.yaml"), "${NEVER_SET}", ""), read(t, "retrial.yaml")
	want := understand(spec, config)
	if !strings.HasSuffix(want, "<nil> <nil>") {
		t.Fatal(want)
	}
	for name, form := range forms {
		if got := understand(form(spec), form(config)); got != want {
			t.Errorf("with %s, it ends: %s", name, got[max(0, len(got)-400):])
		}
	}
}

func TestErrorsHaveTheSamePlaceInEachSavedForm(t *testing.T) {
	text := specWith("click: Café #1", "click: {text: ${A:-a}}")
	_, want := parseSpec(text)
	for name, form := range savedForms {
		if _, got := parseSpec(form(text)); got == nil || got.Error() != want.Error() {
			t.Errorf("with %s:\n%v\nwant:\n%v", name, got, want)
		}
	}
}
