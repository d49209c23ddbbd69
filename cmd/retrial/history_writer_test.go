package main

import (
	"strings"
	"testing"

	"retrial/evidence/history"
)

func TestAChangeOnTwoDevicesNamesEach(t *testing.T) {
	on := func(name, device string) history.Change {
		return history.Change{Kind: history.Kinds()[0], Test: history.Test{Name: name, Browser: "chromium", Device: device}}
	}
	var printed strings.Builder
	printChanges(&printed, []history.Change{on("pays", "phone"), on("pays", "tablet"), on("searches", "laptop")})
	if got := printed.String(); !strings.Contains(got, "phone") || !strings.Contains(got, "tablet") || strings.Contains(got, "laptop") {
		t.Errorf("got %s", got)
	}
}
