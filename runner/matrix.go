package runner

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"retrial/runner/internal/devices"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/steps"
	"retrial/specs"
)

// cell is one browser with one device.
type cell struct {
	browser, device string
	options         driver.Options
	ofRun           bool     // the run has this device; otherwise only tests that name it do
	chosen          bool     // the command line chose the devices, and so a test cannot add its own
	names           []string // the ways in which tests name the device
}

// matrix returns the run's cells, and then those that only some tests ask for.
func matrix(suite specs.Suite, o Options) ([]*cell, error) {
	state, err := readState(o.Config.StorageState)
	if err != nil {
		return nil, err
	}
	chosen := len(o.Devices) > 0 && !slices.Equal(o.Devices, o.Config.Devices)
	names := o.Devices
	if len(names) == 0 {
		names = []string{devices.Default}
	}
	var cells []*cell
	add := func(browser, name string, refuse func(title, fix string) error) (*cell, error) {
		device, options, err := devices.Lookup(name, browser, o.Config.Custom)
		if refusal, ok := errors.AsType[*devices.Refusal](err); ok {
			return nil, refuse(refusal.Title, refusal.Fix)
		}
		if i := slices.IndexFunc(cells, func(c *cell) bool { return c.browser == browser && c.device == device }); i >= 0 {
			return cells[i], nil
		}
		options.State = state
		cells = append(cells, &cell{browser: browser, device: device, options: o.onDevice(options), chosen: chosen})
		return cells[len(cells)-1], nil
	}
	for _, browser := range o.Browsers {
		for _, name := range names {
			c, err := add(browser, name, func(title, fix string) error { return o.Config.Refuse(name, title, fix) })
			if err != nil {
				return nil, err
			}
			c.ofRun = true
		}
		for _, test := range suite.Tests {
			for _, name := range test.Devices {
				c, err := add(browser, name, test.Refuse)
				if err != nil {
					return nil, err
				}
				if !slices.Contains(c.names, name) {
					c.names = append(c.names, name)
				}
			}
		}
	}
	return slices.DeleteFunc(cells, func(c *cell) bool { return chosen && !c.ofRun }), nil
}

// variantOf returns a test as this cell has it: as it is, as a skipped copy, or nil if it does not belong here.
func (c *cell) variantOf(test *specs.Test) *specs.Test {
	onDevice := slices.ContainsFunc(test.Devices, func(name string) bool { return slices.Contains(c.names, name) })
	onBrowser := slices.ContainsFunc(test.Browsers, func(name string) bool {
		return name == c.browser || name == "chromium" && (c.browser == "chrome" || c.browser == "edge")
	})
	var only []string
	switch {
	case len(test.Devices) == 0 && !c.ofRun, len(test.Devices) > 0 && !onDevice && !c.chosen:
		return nil
	case len(test.Browsers) > 0 && !onBrowser:
		only = test.Browsers
	case len(test.Devices) > 0 && !onDevice:
		only = test.Devices
	default:
		return test
	}
	skipped := *test
	skipped.Skip = cmp.Or(test.Skip, "it runs only on "+strings.Join(only, ", "))
	return &skipped
}

// onDevice completes a device's options with the run's settings.
func (o Options) onDevice(options driver.Options) driver.Options {
	c := o.Config
	options.Locale, options.Timezone, options.ColorScheme = o.Locale, o.Timezone, o.ColorScheme
	options.Permissions, options.Geolocation = c.Permissions, (*driver.Geolocation)(c.Geolocation)
	options.Headers, options.OwnOrigins, options.IgnoreHTTPSErrors = c.Headers, ownOrigins(o), c.IgnoreHTTPSErrors
	options.MaxDownload = steps.MaxDownload
	if a := c.BasicAuth; a != nil {
		options.BasicAuth = &driver.BasicAuth{Username: a.Username, Password: a.Password, Origin: driver.OriginOf(o.BaseURL)}
	}
	return options
}

// ownOrigins are the app's: the base URL's, the web servers', and those that the user lists.
func ownOrigins(o Options) []string {
	addresses := append([]string{o.BaseURL}, o.Config.HeaderOrigins...)
	for _, server := range o.Config.WebServers {
		addresses = append(addresses, server.URL)
	}
	var origins []string
	for _, address := range addresses {
		if origin := driver.OriginOf(address); origin != "" && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}
