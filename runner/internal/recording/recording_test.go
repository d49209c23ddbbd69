package recording

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retrial/runner/internal/driver"
	"retrial/specs"
)

const app = "http://shop.test"

// person acts in a recording, one second after another.
type person struct {
	*Recording
	now      time.Time
	tab      string
	gestures int
}

func newPerson(variables map[string]string) *person {
	p := &person{tab: "first"}
	p.Recording = New(Settings{
		BaseURL: app, Tabs: []Tab{{"first", app + "/"}}, Current: "first", Now: func() time.Time { return p.now },
		Secrets: Secrets{
			Known:    variables,
			Variable: func(name string) (string, bool) { value, set := variables[name]; return value, set },
		},
	})
	return p
}

func (p *person) gesture() string { return fmt.Sprint(p.gestures) }

func (p *person) do(verb, element, value string, changes ...func(*Action)) {
	p.gestures++
	p.now = p.now.Add(time.Second)
	p.redo(verb, element, value, changes...)
}

// redo says what the latest gesture turned out to be.
func (p *person) redo(verb, element, value string, changes ...func(*Action)) {
	a := Action{Gesture: p.gesture(), Tab: p.tab, Element: element, Step: specs.Step{Verb: verb, Value: specs.Literal(value)}}
	a.Target = &specs.Target{Kind: "text", Value: specs.Literal(element)}
	for _, change := range changes {
		change(&a)
	}
	p.Act(a)
}

func (p *person) click(element string, changes ...func(*Action)) {
	p.do("click", element, "", changes...)
}

// enter types into an empty field, key by key.
func (p *person) enter(field, text string, changes ...func(*Action)) {
	for i, c := range text {
		p.do("press", field, string(c), stray)
		p.redo("fill", field, text[:i]+string(c), append(changes, func(a *Action) { a.WasEmpty = i == 0 })...)
	}
}

func (p *person) navigate(by driver.Navigator, address string) {
	p.Navigated(driver.Navigated{Page: p.tab, URL: address, Asked: address, By: by})
}

func (p *person) open(tab, address string) {
	p.TabOpened(tab)
	p.tab = tab
	p.navigate(driver.ByPage, address)
}

func (p *person) written() string {
	steps, _ := p.Steps()
	var lines []string
	for _, s := range steps {
		lines = append(lines, s.Source())
	}
	return strings.Join(lines, "; ")
}

func stray(a *Action)    { a.NeedsEffect = true }
func second(a *Action)   { a.Second = true }
func password(a *Action) { a.Secret = a.Element }

func TestStepsAreThoseOfACarefulAuthor(t *testing.T) {
	for _, c := range []struct {
		name string
		act  func(*person)
		want string
	}{
		{"one fill for a field", func(p *person) {
			p.click("Name")
			p.enter("Name", "Adx")
			p.click("nothing", stray)
			p.do("fill", "Name", "Ada")
			p.do("press", "Name", "Tab", stray)
			p.Reacted(p.gesture(), true)
			p.enter("Town", "${x}")
			p.do("press", "Town", "Enter")
		}, `fill: {text: Name, value: Ada}; fill: {text: Town, value: "$${x}"}; press: {text: Town, key: Enter}`},
		{"a field that the page empties", func(p *person) { p.enter("Tags", "a,"); p.enter("Tags", "b") },
			`fill: {text: Tags, value: "a,"}; fill: {text: Tags, value: b}`},
		{"a field that listens for keys", func(p *person) {
			p.enter("Find", "ab")
			p.ReactedToKey(p.gesture())
			p.click("Go")
			p.do("fill", "Find", "abc")
			p.ReactedToKey(p.gesture())
		}, `type: {text: Find, value: ab}; click: Go; fill: {text: Find, value: ""}; type: {text: Find, value: abc}`},
		{"keys that an editor takes", func(p *person) {
			for _, key := range []string{"$", "{", "Space", "a", "Backspace"} {
				p.do("press", "Code", key)
			}
		}, `type: {text: Code, value: "$${ a"}; press: {text: Code, key: Backspace}`},
		{"clicks on plain things", func(p *person) {
			p.click("nothing", stray)
			p.now = p.now.Add(time.Second)
			p.Requested()
			p.click("changes", stray)
			p.Reacted(p.gesture(), false)
			p.click("asks", stray)
			p.Requested()
		}, `click: changes; click: asks`},
		{"leaving a field before a check", func(p *person) {
			p.click("margin", stray)
			p.Reacted(p.gesture(), true)
			p.do("expect", "Required", "", func(a *Action) { a.Matchers = []specs.Matcher{{Name: "toBeVisible"}} })
		}, `click: margin; expect: {text: Required, toBeVisible: true}`},
		{"double clicks", func(p *person) {
			p.click("word", stray)
			p.click("word", stray, second)
			p.click("Milk", stray)
			p.click("Milk", stray, second)
			p.Reacted(p.gesture(), false)
			p.click("Next")
			p.click("Done", second)
		}, `dblclick: Milk; click: Next; click: Done`},
		{"a gesture that turns out otherwise", func(p *person) {
			p.click("Card", stray)
			p.redo("drag", "Card", "", func(a *Action) { a.To = a.Target })
			p.click("Browse")
			p.redo("", "Browse", "")
		}, `drag: {from: Card, to: Card}`},
		{"dialogs and downloads", func(p *person) {
			p.click("Export")
			p.now = p.now.Add(time.Hour)
			p.DialogAnswered(driver.DialogAnswered{Kind: "confirm", Message: "Export all up to 2026-01-02?", Accepted: true})
			p.DialogAnswered(driver.DialogAnswered{Kind: "prompt", Accepted: true, Answer: "all"})
			p.Downloaded("all-2026-01-02.csv")
			p.click("Leave")
			p.DialogAnswered(driver.DialogAnswered{Kind: "beforeunload", Accepted: true})
		}, `dialog: {action: accept, message: Export all up to}; dialog: {action: accept, answer: all}; ` +
			`download: {text: Export, filename: {regex: '^\s*all-.+\.csv\s*$'}}; click: Leave`},
		{"navigation", func(p *person) {
			p.click("Cart")
			p.navigate(driver.ByPage, app+"/wait")
			p.navigate(driver.ByPage, app+"/#/cart")
			p.click("Order")
			p.navigate(driver.ByPage, app+"/orders/17")
			p.navigate(driver.ByBack, app+"/#/cart")
			p.navigate(driver.ByReload, app+"/#/cart")
			p.navigate(driver.ByForward, app+"/help")
			p.navigate(driver.ByAddressBar, "http://shop.test.other/")
		}, `click: Cart; expect: {toHaveURL: "/#/cart"}; click: Order; back: true; reload: true; goto: /help; goto: http://shop.test.other/`},
		{"a popup that the person closes", func(p *person) {
			p.click("Terms")
			p.open("terms", app+"/terms")
			p.click("More")
			p.PointerLeft()
			p.TabClosed("terms")
			p.tab = "first"
			p.click("Pay")
			p.PointerLeft()
			p.TabClosed("first")
		}, `click: Terms; tab: new; click: More; tab: close; click: Pay`},
		{"a popup that closes itself", func(p *person) {
			p.click("Sign in")
			p.open("login", app+"/login")
			p.click("Allow")
			p.TabClosed("login")
			p.tab = "first"
			p.click("Pay")
		}, `click: Sign in; tab: new; click: Allow; tab: 0; click: Pay`},
		{"tabs that the person opens", func(p *person) {
			p.click("Help", stray, func(a *Action) { a.Button = "right" })
			p.open("help", app+"/help")
			p.click("More")
			p.open("blank", "chrome://new-tab-page/")
			p.navigate(driver.ByAddressBar, app+"/admin")
			p.tab = "help"
			p.click("Less")
		}, `tab: {open: "/help"}; click: More; tab: {open: "/admin"}; tab: 1; click: Less`},
		{"a pause", func(p *person) {
			p.click("A")
			p.Pause()
			p.click("B")
			p.navigate(driver.ByPage, app+"/b")
			p.Resume(p.tab)
			p.click("C")
		}, `click: A; goto: /b; click: C`},
		{"undo", func(p *person) {
			p.Undo()
			p.click("A")
			p.click("Name")
			p.enter("Name", "Ada")
			p.click("Delete")
			p.DialogAnswered(driver.DialogAnswered{Kind: "alert"})
			p.click("nothing", stray)
			p.Undo()
			p.Undo()
		}, `click: A`},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newPerson(nil)
			c.act(p)
			if got := p.written(); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestSecretsBecomeVariables(t *testing.T) {
	p := newPerson(map[string]string{"PASSWORD": "another", "ADMIN_PASSWORD": "from-env"})
	p.enter("Password", "p@ss word", password)
	p.enter("Repeat", "p@ss word", password)
	p.enter("Old password", "7", password)
	p.enter("Key", "from-env")
	p.click("Copy p@ss word 7")
	p.navigate(driver.ByAddressBar, app+"/in?p=p%40ss+word&token=a1b2c3d4e5f6")
	p.Pause()
	p.enter("Password", "in a pause", password)

	want := `fill: {text: Password, value: "${PASSWORD_2}"}; fill: {text: Repeat, value: "${PASSWORD_2}"}; ` +
		`fill: {text: Old password, value: "${OLD_PASSWORD}"}; fill: {text: Key, value: "${ADMIN_PASSWORD}"}; ` +
		`click: "Copy ${PASSWORD_2} 7"; goto: "/in?p=${PASSWORD_3}&token=${TOKEN}"`
	if got := p.written(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if _, got := p.Steps(); !maps.Equal(got, map[string]string{
		"PASSWORD_2": "p@ss word", "OLD_PASSWORD": "7", "ADMIN_PASSWORD": "from-env", "PASSWORD_3": "p%40ss+word", "TOKEN": "a1b2c3d4e5f6",
	}) {
		t.Errorf("the variables are %v", got)
	}
	if got := p.SecretValues(); !slices.Equal(got, []string{"p@ss word", "p@ss word", "7", "a1b2c3d4e5f6", "in a pause"}) {
		t.Errorf("the secrets are %q", got)
	}
}

func TestACheckOfTextLeavesOutWhatChanges(t *testing.T) {
	for text, want := range map[string]string{
		"2 items left":                   `to have text "2 items left"`,
		"Saved at 10:42 (draft)":         `to have text /^\s*Saved\s+at\s+.+\s+\(draft\)\s*$/`,
		"10:42":                          `to contain text /\S/`,
		"":                               `to have text ""`,
		strings.Repeat("long text ", 30): `to contain text "` + strings.TrimSpace(strings.Repeat("long text ", 10)) + `"`,
	} {
		if got := TextMatcher(text).String(); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// Whatever a person does, no part of a password is written, and undoing often enough leaves nothing.
func TestAnySession(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPerson(nil)
		moves := []func(){
			func() { p.click("A") },
			func() { p.click("A", second) },
			func() { p.click("B", stray) },
			func() { p.enter("Name", "ab") },
			func() { p.enter("Password", "§§§§", password) },
			func() { p.do("press", "Password", "§", password) },
			func() { p.do("fill", "Password", "§§", password) },
			func() { p.ReactedToKey(p.gesture()) },
			func() { p.open(p.gesture(), app+"/popup") },
			func() { p.TabClosed(p.tab); p.tab = "first" },
			func() { p.navigate(driver.ByBack, app+"/") },
			func() { p.Downloaded("a.csv") },
			func() { p.Pause() },
			func() { p.Resume(p.tab) },
			func() { p.Undo() },
		}
		chosen := rapid.SliceOf(rapid.IntRange(0, len(moves)-1)).Draw(t, "moves")
		for _, move := range chosen {
			if moves[move](); strings.Contains(p.written(), "§") {
				t.Fatal(p.written())
			}
		}
		for range chosen {
			p.Undo()
		}
		if left := p.written(); left != "" {
			t.Fatal(left)
		}
	})
}
