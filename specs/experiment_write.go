package specs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Source writes the experiment as its file holds it.
func (e Experiment) Source() string {
	var out strings.Builder
	for line := range strings.Lines(e.Note) {
		fmt.Fprintln(&out, "#", printable(strings.TrimSpace(line)))
	}
	var top mappingText
	top.add("version", "1")
	top.add("test", e.Test.source())
	top.addText("cause", e.Cause)
	top.add("from", e.From.inBraces())
	top.addList("after", sources(e.After, TestName.source))
	top.addList("hold", sources(e.Holds, Hold.source))
	top.addList("pause", sources(e.Pauses, Pause.source))
	top.addList("reply", sources(e.Replies, Reply.source))
	var seeds mappingText
	seeds.addNumber("Math.random", e.MathSeed)
	seeds.addNumber("crypto", e.CryptoSeed)
	top.add("seed", seeds.inBraces())
	if !e.Clock.IsZero() {
		top.add("clock", e.Clock.UTC().Format("2006-01-02T15:04:05.000Z"))
	}
	top.addNumber("cpu", e.CPU)
	return out.String() + top.inLines() + "\n"
}

// Pattern is the regular expression for the event's text, in a syntax that Go and JavaScript share.
func (e Event) Pattern() string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(e.Text), `\*`, `[\s\S]*`) + "$"
}

// String names the event for a message.
func (e Event) String() string {
	if e.Skip > 0 {
		return fmt.Sprintf("%s (occurrence %d)", e.Text, e.Skip+1)
	}
	return e.Text
}

func (n TestName) source() string {
	var list mappingText
	list.addText("file", n.File)
	list.addText("name", n.Name)
	list.addText("browser", n.Browser)
	list.addText("device", n.Device)
	return list.inBraces()
}

func (e Event) entries() mappingText {
	var list mappingText
	list.addText(string(e.Kind), e.Text)
	if e.Skip > 0 {
		list.addNumber("occurrence", e.Skip+1)
	}
	return list
}

func (e Event) inBraces() string { return e.entries().inBraces() }

func (h Hold) source() string {
	list := h.entries()
	list.addFlag("beforeSending", h.BeforeSending)
	list.addDuration("for", h.For)
	list.add("until", h.Until.inBraces())
	return list.inLines()
}

func (p Pause) source() string {
	list := p.Step.entries()
	list.add("until", p.Until.inBraces())
	list.addList("run", sources(p.Run, TestName.source))
	list.addDuration("for", p.For)
	return list.inLines()
}

func (r Reply) source() string {
	list := r.Request.entries()
	list.addFlag("beforeSending", r.BeforeSending)
	list.addFlag("abort", r.Abort)
	list.addNumber("status", r.Status)
	list.addText("contentType", r.ContentType)
	list.addText("body", r.Body)
	return list.inLines()
}

func sources[T any](items []T, source func(T) string) []string {
	var texts []string
	for _, item := range items {
		texts = append(texts, source(item))
	}
	return texts
}

// mappingText is the keys and values of a YAML mapping that is being written. Empty values are left out.
type mappingText []string

func (l *mappingText) add(key, source string) {
	if source != "" {
		*l = append(*l, key+": "+source)
	}
}

func (l *mappingText) addText(key, text string) {
	if text != "" {
		l.add(key, yamlText(text))
	}
}

func (l *mappingText) addNumber(key string, n int) {
	if n != 0 {
		l.add(key, strconv.Itoa(n))
	}
}

func (l *mappingText) addFlag(key string, set bool) {
	if set {
		l.add(key, "true")
	}
}

func (l *mappingText) addDuration(key string, d time.Duration) {
	if d > 0 {
		l.add(key, max(d.Round(time.Millisecond), time.Millisecond).String())
	}
}

func (l *mappingText) addList(key string, items []string) {
	if len(items) > 0 {
		indented := sources(items, func(item string) string { return "  - " + strings.ReplaceAll(item, "\n", "\n    ") })
		*l = append(*l, strings.Join(slices.Insert(indented, 0, key+":"), "\n"))
	}
}

func (l mappingText) inLines() string { return strings.Join(l, "\n") }

func (l mappingText) inBraces() string {
	if len(l) == 0 {
		return ""
	}
	return "{" + strings.Join(l, ", ") + "}"
}
