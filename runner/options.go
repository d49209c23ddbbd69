// Package runner runs specs: the matrix of browsers and devices, the workers, and each test's retries.
package runner

import (
	"time"

	"retrial/evidence"
	"retrial/runner/internal/browsers"
	"retrial/runner/internal/devices"
	"retrial/runner/internal/driver"
	"retrial/specs"
)

// The limits that apply where Options has none.
const (
	DefaultTimeout           = time.Minute
	DefaultStepTimeout       = 5 * time.Second
	DefaultNavigationTimeout = 30 * time.Second
)

// Options say how a suite is run. Each zero value has a sensible meaning.
type Options struct {
	Settings
	// Config gives what has no field here: the root, web servers, custom devices, headers, authentication,
	// the storage state and the test id attribute.
	Config specs.Config

	BaseURL     string
	Browsers    []string // see Browsers
	BrowserPath string
	Connect     string // the URL of a CDP endpoint or a Playwright server
	Headed      bool
	Devices     []string
	Locale      string
	Timezone    string
	ColorScheme string

	Workers           int
	Timeout           time.Duration
	StepTimeout       time.Duration
	NavigationTimeout time.Duration
	SlowMo            time.Duration
	Repeat            int // how often each test is run
	Order             Order
	Seed              int  // of OrderRandom; 0 picks one
	LastFailed        bool // run only the tests whose latest result failed
	UpdateSnapshots   bool // write the baselines of toHaveScreenshot that are missing or differ

	// Durations, by evidence.Test.SeriesKey, balance the shards when Run.Shard is set.
	// Every shard must be given the same.
	Durations map[string]time.Duration
	// Pausing, if set, has a headed run stand still for a person.
	Pausing *Pausing

	attendant attendant // the person's side of the run; nil for an unattended one
	// priority follows from Order. The tests with the highest values start first; nil keeps the order of the specs.
	priority func(evidence.Test) float64
}

// baseURL is the one that was given, or else that of the first web server.
func (o *Options) baseURL() string {
	if o.BaseURL == "" && len(o.Config.WebServers) > 0 {
		return driver.OriginOf(o.Config.WebServers[0].URL)
	}
	return o.BaseURL
}

// Browsers lists the names that Options.Browsers takes.
func Browsers() []string { return browsers.Names() }

// Device is a built-in screen.
type Device struct {
	Name          string
	Width, Height int
	Scale         float64
	Touch         bool
}

// Devices lists the built-in devices, whose names Options.Devices takes.
func Devices() []Device {
	var all []Device
	for name, o := range devices.BuiltIn() {
		all = append(all, Device{name, o.Width, o.Height, o.Scale, o.Touch})
	}
	return all
}
