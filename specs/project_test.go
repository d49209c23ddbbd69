package specs

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestEveryVerbAndKeyOfASpec(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "hunter2")
	t.Chdir("testdata/project")
	suite, err := Load(Selection{}, Config{})
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	list := func(part string, steps []Step) {
		for _, s := range steps {
			fmt.Fprintf(&b, "  %s %s  %s\n      %s\n", part, filepath.ToSlash(s.where()), s.Title(), meaning(s))
		}
	}
	for _, test := range suite.Tests {
		head := test
		head.Login, head.Before, head.Steps, head.After = nil, nil, nil, nil
		fmt.Fprintf(&b, "lines %d-%d %s\n", test.Line, test.EndLine, meaning(head))
		if test.Login != nil {
			list("login", test.Login.Steps)
		}
		list("before", test.Before)
		list("step", test.Steps)
		list("after", test.After)
	}
	fmt.Fprintln(&b, meaning(suite.Variables))
	golden(t, "../spec.golden", b.String())
}

func TestEveryKeyOfTheConfiguration(t *testing.T) {
	t.Setenv("SHOP_PASSWORD", "hunter2")
	t.Chdir("testdata/project/flows")
	config, err := LoadConfig("")
	if err != nil {
		t.Fatal(err)
	}
	if root, _ := filepath.Abs(".."); config.Root != root {
		t.Errorf("Root = %s, want %s", config.Root, root)
	}
	config.Root = ""
	golden(t, "../../config.golden", strings.ReplaceAll(meaning(config), `,"`, ",\n\"")+"\n")

	entries, err := LoadQuarantine(config.Quarantine)
	want := QuarantineEntry{Position{config.Quarantine, 1, 3}, "acts-1", "shop.spec.yaml", "firefox", "kiosk",
		"the menu opens late", "4f2a9c1e", time.Date(2030, 1, 31, 23, 59, 59, 0, time.UTC)}
	if err != nil || len(entries) != 1 || entries[0] != want {
		t.Errorf("quarantine = %+v, %v", entries, err)
	}
}
