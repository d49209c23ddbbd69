// Package demo is a small shop with scripted faults, and the specs that meet them. Run with one retry, each test
// gets the verdict that Intended names.
package demo

import (
	"embed"
	"io/fs"
)

//go:embed site/*.html site/*.css site/*.js specs
var files embed.FS

// Specs returns the shop's spec files. The tests tagged redesign pass against a fresh Shop, and should run once
// before Redesign is called, to leave their fingerprints.
func Specs() fs.FS {
	specs, _ := fs.Sub(files, "specs") // the folder is embedded
	return specs
}

// FlakyTest is the name of the test that loses a race the first time.
const FlakyTest = "updates the total for a second bag"

// Intended returns the verdict that each test must get against a redesigned Shop, by the test's name.
func Intended() map[string]string {
	return map[string]string{
		"applies a coupon":                     "SECURE",
		"places an order":                      "SECURE",
		"adds express delivery":                "SECURE", // after a timeout, so it is marked as latency
		FlakyTest:                              "FLAKY",
		"gives members 20% off":                "BREACHED",
		"removes the mug":                      "BREACHED_FLAKY",
		"takes a coupon in lower case":         "KNOWN_ISSUE",
		"pays with a gift card":                "SKIPPED",
		"opens behind the bot filter":          "BLOCKED",
		"opens during a deployment":            "UNREACHABLE",
		"opens while the database is locked":   "TIMED_OUT",
		"finds Apply after its id has changed": "AUTO_RECOVER",
		"saves the cart for later":             "BREACHED", // its button is gone, and the heal is refused
	}
}
