package specs

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// AriaOutline is what toMatchAriaSnapshot asks for: one entry of Playwright's YAML form, with those below it.
type AriaOutline struct {
	Entry    string // as it was typed, without its children, such as: heading "Cart" [level=1]
	Role     string // "text" for a text; empty for the list at the top
	Name     *Text  // the accessible name, or the text. A text that is a regex keeps its slashes
	States   map[string]string
	URL      *Text
	Mode     string // how its children are compared: "contain", "equal", "deep-equal", or empty when it does not say
	Children []AriaOutline
}

// JSON fills in the variables, and writes the outline for the page engine.
func (o AriaOutline) JSON(variables map[string]string) json.RawMessage {
	data, _ := json.Marshal(o.filled(variables)) // maps and slices of strings always encode
	return data
}

func (o AriaOutline) filled(variables map[string]string) map[string]any {
	fields := map[string]any{"entry": o.Entry, "role": o.Role, "states": o.States, "mode": o.Mode}
	for key, text := range map[string]*Text{"name": o.Name, "url": o.URL} {
		if text != nil {
			fields[key] = map[string]any{"text": text.Expand(variables), "regex": text.Regex}
		}
	}
	children := []any{}
	for _, child := range o.Children {
		children = append(children, child.filled(variables))
	}
	fields["children"] = children
	return fields
}

// phrase names the outline by its entries at the top.
func (o AriaOutline) phrase() string {
	var entries []string
	for _, child := range o.Children {
		entries = append(entries, child.Entry)
	}
	return "(" + brief(strings.Join(entries, ", ")) + ")"
}

const ariaExample = `write a | after the colon, and below it lines such as: - heading "Cart" [level=1]`

// readAriaSnapshot takes the snapshot as text, as Playwright does, or as a list of the spec itself.
func readAriaSnapshot(r *reader, v value) []Matcher {
	list := v.Node
	if v.Kind == yaml.ScalarNode {
		list = r.parseSnapshotText(v)
	}
	if list == nil || list.Kind != yaml.SequenceNode {
		r.fail(v.Node, v.key+" takes a list of entries", ariaExample)
		return nil
	}
	outline := &AriaOutline{}
	r.ariaEntries(list, outline)
	if len(outline.Children) == 0 && (outline.Mode == "" || outline.Mode == "contain") && !slices.ContainsFunc(list.Content, r.hasMistake) {
		r.fail(v.Node, cannotFail+": its snapshot has no entry", ariaExample)
	}
	return []Matcher{{Outline: outline}}
}

func (r *reader) hasMistake(n *yaml.Node) bool {
	return r.src.faulty[n] || slices.ContainsFunc(n.Content, r.hasMistake)
}

// parseSnapshotText parses the YAML inside a text, and gives its nodes their places in the spec.
func (r *reader) parseSnapshotText(v value) *yaml.Node {
	var document yaml.Node
	if _, ok := r.scalar(v); !ok {
		return nil
	}
	if err := yaml.Unmarshal([]byte(v.Value), &document); err != nil {
		r.explain(v.Node, "this snapshot is not valid YAML", "in the snapshot, "+strings.TrimPrefix(err.Error(), "yaml: "),
			`put an entry that holds ": " or " #" in single quotes: - 'button "Total: 3"'`)
		return nil
	}
	lines := strings.Split(v.Value, "\n")
	var place func(n *yaml.Node)
	place = func(n *yaml.Node) {
		if v.Style&yaml.LiteralStyle != 0 && n.Line >= 1 && n.Line <= len(lines) {
			indent := len(r.src.line(v.Line+n.Line)) - len(lines[n.Line-1])
			n.Line, n.Column = v.Line+n.Line, max(indent, 0)+n.Column
		} else {
			n.Line, n.Column = v.Line, v.Column
		}
		for _, child := range n.Content {
			place(child)
		}
	}
	if place(&document); len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

func (r *reader) ariaEntries(list *yaml.Node, parent *AriaOutline) {
	for _, item := range list.Content {
		if item.Kind != yaml.MappingNode {
			r.ariaEntry(item, nil, parent)
			continue
		}
		for key, content := range pairs(item) {
			r.ariaEntry(key, content, parent)
		}
	}
}

// ariaEntry reads one entry. Its content, which may be nil, is what follows the colon.
func (r *reader) ariaEntry(key, content *yaml.Node, parent *AriaOutline) {
	inner := value{content, brief(key.Value)}
	switch {
	case key.Kind != yaml.ScalarNode:
		r.fail(key, "this is not an entry of a snapshot", `write a role and its name: - button "Pay"`)
	case content == nil && (key.Value == "text" || strings.HasPrefix(key.Value, "/")):
		r.fail(key, mention(key.Value)+" has no value", "write: - "+brief(key.Value)+": …")
	case key.Value == "text":
		parent.Children = append(parent.Children, r.ariaText(inner))
	case key.Value == "/children":
		parent.Mode = r.choice(inner, "contain", "equal", "deep-equal")
	case key.Value == "/url":
		parent.URL = r.ariaText(inner).Name
	case key.Value == "/placeholder": // snapshots show it, and Playwright does not compare it
	case strings.HasPrefix(key.Value, "/"):
		r.fail(key, "unknown property "+mention(key.Value), suggest(key.Value, []string{"/url", "/placeholder", "/children"}))
	default:
		node := r.ariaNode(key)
		if content != nil && content.Kind == yaml.SequenceNode {
			r.ariaEntries(content, &node)
		} else if content != nil {
			node.Children = []AriaOutline{r.ariaText(inner)}
		}
		parent.Children = append(parent.Children, node)
	}
}

func (r *reader) ariaText(v value) AriaOutline {
	if v.Kind != yaml.ScalarNode {
		r.fail(v.Node, v.key+" takes text or a list of entries", "put the text in quotes, or begin each entry with a dash")
		return AriaOutline{}
	}
	text := r.text(v)
	if len(v.Value) > 1 && strings.HasPrefix(v.Value, "/") && strings.HasSuffix(v.Value, "/") {
		t, _ := r.template(v)
		text = Text{Typed: r.fill(v.Node, t, regexp.QuoteMeta).String(), Regex: true}
	}
	return AriaOutline{Entry: "text: " + v.Value, Role: "text", Name: &text}
}

var (
	// ariaHeading captures a role, a name in quotes or between slashes, and the states in brackets.
	ariaHeading = regexp.MustCompile(`(?s)^\s*([a-zA-Z]+)\s*(?:"((?:\\.|[^"\\])*)"|/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])*)/)?((?:\s*\[[^\]]*\])*)\s*$`)
	ariaState   = regexp.MustCompile(`\[\s*([^\]=]*?)\s*(?:=\s*([^\]]*?)\s*)?\]`)
	backslashed = regexp.MustCompile(`(?s)\\(.)`)
)

// ariaStates has the values that each state takes, but for level, which takes a number.
var ariaStates = map[string]string{
	"checked": "true false mixed", "pressed": "true false mixed", "invalid": "true false grammar spelling",
	"disabled": "true false", "expanded": "true false", "selected": "true false", "active": "true false",
}

func (r *reader) ariaNode(key *yaml.Node) AriaOutline {
	parts := ariaHeading.FindStringSubmatch(key.Value)
	if parts == nil {
		r.fail(key, "this is not an entry of a snapshot", `write a role, then its name in double quotes, then its states: - checkbox "Gift" [checked]`)
		return AriaOutline{}
	}
	node := AriaOutline{Entry: strings.TrimSpace(key.Value), Role: parts[1], States: map[string]string{}}
	if known := append(strings.Fields(roles), "iframe"); !slices.Contains(known, node.Role) {
		r.fail(key, mention(node.Role)+" is not an ARIA role", suggest(node.Role, known))
	}
	within := func(text string) value {
		n := *key
		n.Value, n.Style = text, yaml.DoubleQuotedStyle
		return value{&n, "the name"}
	}
	if quoted := parts[2]; quoted != "" {
		name := within(backslashed.ReplaceAllString(quoted, "$1"))
		node.Name = new(r.text(name))
		if strings.Contains(name.Value, "${") {
			r.refuseEmpty(name, *node.Name, "this name is empty, so any name would match", "write a name, or take it out")
		}
	} else if source := parts[3]; source != "" {
		regexKey := &yaml.Node{Kind: yaml.ScalarNode, Value: "regex"}
		node.Name = new(r.pattern(value{&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{regexKey, within(source).Node}}, "the name"}))
	}
	for _, state := range ariaState.FindAllStringSubmatch(parts[4], -1) {
		r.ariaState(key, &node, state[1], state[2])
	}
	return node
}

func (r *reader) ariaState(key *yaml.Node, node *AriaOutline, name, typed string) {
	if typed == "" {
		typed = "true"
	}
	values, known := ariaStates[name]
	level, err := strconv.Atoi(typed)
	switch {
	case name == "level" && err == nil:
		node.States[name] = strconv.Itoa(level)
	case name == "level":
		r.fail(key, "level takes a number", "write: [level=1]")
	case !known:
		r.fail(key, "unknown state "+mention(name), suggest(name, strings.Fields("checked disabled expanded invalid level pressed selected")))
	case !slices.Contains(strings.Fields(values), typed):
		r.fail(key, fmt.Sprintf("%s cannot be %s", name, mention(typed)), suggest(typed, strings.Fields(values)))
	case name != "active": // Playwright accepts it, and does not compare it
		node.States[name] = typed
	}
}
