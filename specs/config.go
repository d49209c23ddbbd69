package specs

import "time"

// Config is retrial.yaml. A zero or nil field was not set. Variables are expanded, and paths lead from the
// working directory.
type Config struct {
	Path string // empty when there is no such file
	Root string // the absolute folder of retrial.yaml, or else the working directory

	Specs       []string // files, folders and globs to run when none are given
	BaseURL     string
	Browsers    []string
	BrowserPath string
	Connect     string
	Devices     []string          // the devices to run on, by name
	Custom      map[string]Device // the devices that this file defines
	Locale      string
	Timezone    string
	ColorScheme string   // "light" or "dark"
	Permissions []string // named as in Playwright
	Geolocation *Geolocation
	Dismiss     []*Target // the buttons of banners

	Workers           int
	Retries           *int
	RetriesByCause    map[string]int // harness, crash, blocked, unreachable, timeout, finding
	Backoff           *time.Duration
	Timeout           time.Duration
	StepTimeout       time.Duration
	NavigationTimeout time.Duration
	GlobalTimeout     time.Duration
	MaxFailures       int

	VerdictRule string
	FailOn      []string
	Heal        *bool
	StateDir    string
	JSON        string
	JUnit       string
	Quarantine  string // the quarantine list's file

	TestIDAttribute   string
	Headers           map[string]string
	HeaderOrigins     []string // URLs of the origins that get Headers, besides the base URL's and the web servers'
	BasicAuth         *BasicAuth
	IgnoreHTTPSErrors bool
	StorageState      string   // a file in Playwright's format
	Secrets           []string // names of variables whose values are masked
	Background        []Text   // globs or regexes of URLs that explain no failure
	WebServers        []WebServer
	Evidence          EvidenceConfig

	env     *dotEnv
	written map[string]Position // of the names that only a runner can judge: devices, the locale and the time zone
}

// Device is a custom screen.
type Device struct {
	Width, Height int
	Scale         float64 // 0 is 1
	Mobile, Touch bool
	UserAgent     string
}

// Geolocation is the place that pages are told. Accuracy is in metres.
type Geolocation struct{ Latitude, Longitude, Accuracy float64 }

// BasicAuth answers HTTP authentication challenges from the base URL's origin.
type BasicAuth struct{ Username, Password string }

// WebServer is a command that serves the app while the tests run.
type WebServer struct {
	Position
	Command          string
	URL              string
	Dir              string
	Env              map[string]string
	Timeout          time.Duration
	ReuseExisting    bool
	GracefulShutdown Shutdown
}

// Shutdown says how a web server is asked to end before it is killed.
type Shutdown struct {
	Signal  string // "SIGINT", or else SIGTERM
	Timeout *time.Duration
}

// EvidenceConfig says what is kept, and for how long.
type EvidenceConfig struct {
	All           bool
	Video         string // "on-failure", "always" or "off"
	KeepRecovered *bool
	MaxAge        time.Duration
	MaxBytes      int64
}
