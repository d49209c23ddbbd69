package specs

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"retrial/classify"
)

const maxWorkers = 1024

var (
	configNames = []string{"retrial.yaml", "retrial.yml"}
	browsers    = []string{"chromium", "chrome", "edge", "firefox", "webkit"}
	causes      = []string{"harness", "crash", "blocked", "unreachable", "timeout", "finding"}
)

// LoadConfig reads a configuration file. With an empty path it looks for retrial.yaml or retrial.yml from the working
// directory upwards, and finding none is no error. The error's text is every problem, ready to print; beside it, the
// Config holds what could be read.
func LoadConfig(path string) (Config, error) {
	root, err := os.Getwd()
	if err == nil && path == "" {
		path, err = findConfig(root)
	}
	if err == nil && path != "" {
		root, err = filepath.Abs(filepath.Dir(path))
		path = fromWorkingDir(path)
	}
	if err != nil {
		return Config{}, err
	}
	s := newSession(Config{Path: path, Root: root})
	c := s.config
	if path != "" {
		if r, file := s.open(path); !file.absent() {
			r.configFile(file, &c)
		}
	}
	s.checkDotEnv(c)
	c.Quarantine = cmp.Or(c.Quarantine, fromWorkingDir(filepath.Join(root, quarantineName)))
	return c, s.err()
}

func findConfig(dir string) (string, error) {
	for {
		long, short := filepath.Join(dir, configNames[0]), filepath.Join(dir, configNames[1])
		switch hasLong, hasShort := isFile(long), isFile(short); {
		case hasLong && hasShort:
			return "", fmt.Errorf("%s: %s is beside it, and only one can hold\n  keep one of the two", fromWorkingDir(long), configNames[1])
		case hasLong:
			return long, nil
		case hasShort:
			return short, nil
		case filepath.Dir(dir) == dir:
			return "", nil
		}
		dir = filepath.Dir(dir)
	}
}

func (r *reader) configFile(file value, c *Config) {
	f := r.fields(file)
	if !f.header() {
		return
	}
	f.whatToRun(c)
	f.limits(c)
	f.outcomes(c)
	f.app(c)
	f.visitor(c)
	f.done()
	r.resolve(r.variables, map[string]string{})
}

func (f *fields) whatToRun(c *Config) {
	for _, v := range f.take("specs").list() {
		if path := f.path(v); path != "" {
			c.Specs = append(c.Specs, path)
		}
	}
	c.BaseURL = f.absoluteURL(f.take("baseURL"), "http", "https", "file")
	c.Browsers = f.browserNames(f.take("browsers", "browser"))
	// A bare name is a command to look up, not a file beside the configuration.
	browserPath := f.take("browserPath")
	if c.BrowserPath = f.word(browserPath); strings.ContainsAny(c.BrowserPath, `/\`) {
		c.BrowserPath = f.path(browserPath)
		if filepath.Base(c.BrowserPath) == c.BrowserPath {
			c.BrowserPath = "." + string(filepath.Separator) + c.BrowserPath
		}
	}
	c.Connect = f.absoluteURL(f.take("connect"), "ws", "wss", "http", "https")
	c.Devices = f.devices(f.take("devices", "device"), c)
	f.devices(f.take("customDevices", "custom"), c)
	c.Locale, c.Timezone = f.name(f.take("locale"), c), f.name(f.take("timezone", "timezoneId"), c)
	c.ColorScheme = f.choice(f.take("colorScheme", "colourScheme"), "light", "dark")
}

func (r *reader) browser(v value) string {
	if !v.absent() && sameKey(v.Value, "msedge") { // Playwright's name for it
		return "edge"
	}
	return r.choice(value{v.Node, "a browser"}, browsers...)
}

func (f *fields) limits(c *Config) {
	c.Workers = f.number(f.take("workers"), 1, maxWorkers)
	if retries := f.take("retries"); retries.absent() || retries.Kind != yaml.MappingNode {
		c.Retries = f.optionalNumber(retries, 0, maxRetries)
	} else {
		f.retriesByCause(retries, c)
	}
	f.retriesByCause(f.take("retriesByCause"), c)
	c.Backoff = f.optionalDuration(f.take("backoff"))
	c.Timeout, c.StepTimeout = f.limit(f.take("timeout")), f.limit(f.take("stepTimeout"))
	c.NavigationTimeout = f.limit(f.take("navigationTimeout"))
	if limit := f.optionalDuration(f.take("globalTimeout")); limit != nil {
		c.GlobalTimeout = *limit
	}
	c.MaxFailures = f.number(f.take("maxFailures"), 0, unbounded)
}

func (r *reader) retriesByCause(v value, c *Config) {
	f := r.fields(v)
	c.Retries = cmp.Or(r.optionalNumber(f.take("default"), 0, maxRetries), c.Retries)
	for _, cause := range causes {
		if n := r.optionalNumber(f.take(cause), 0, maxRetries); n != nil {
			if c.RetriesByCause == nil {
				c.RetriesByCause = map[string]int{}
			}
			c.RetriesByCause[cause] = *n
		}
	}
	f.done()
}

func (f *fields) outcomes(c *Config) {
	c.VerdictRule = f.choice(f.take("verdictRule"), "signature", "attempt-count")
	for _, v := range f.words(f.take("failOn")) {
		c.FailOn = append(c.FailOn, f.choice(v, classify.FailOnNames()...))
	}
	c.Heal = f.optionalFlag(f.take("heal"))
	c.StateDir = f.path(f.take("stateDir"))
	c.JSON, c.JUnit = f.output(f.take("json")), f.output(f.take("junit"))
	c.Quarantine = f.existingFile(f.take("quarantine"))
	f.evidence(f.take("evidence"), &c.Evidence)
}

func (r *reader) output(v value) string {
	if !v.absent() && isPlain(v.Node) {
		if _, isBool := parseBool(v.Value); isBool {
			r.fail(v.Node, v.key+" takes the file to write", "write its path, or take the key out")
		}
	}
	if r.word(v) == "-" {
		return "-"
	}
	return r.path(v)
}

func (r *reader) evidence(v value, e *EvidenceConfig) {
	if !v.absent() && v.Kind == yaml.ScalarNode && !isBlank(v.Node) {
		e.All = r.choice(v, "all", "default") == "all"
		return
	}
	f := r.fields(v)
	e.All, e.KeepRecovered = r.flag(f.take("all")), r.optionalFlag(f.take("keepRecovered"))
	switch video := f.take("video"); {
	case video.absent():
	case strings.EqualFold(video.Value, "false"): // what a YAML 1.1 tool makes of off
		e.Video = "off"
	default:
		e.Video = r.choice(video, "on-failure", "always", "off")
	}
	e.MaxAge, e.MaxBytes = r.limit(f.take("maxAge")), r.size(f.take("maxSize", "maxBytes"))
	f.done()
}

func (f *fields) app(c *Config) {
	c.TestIDAttribute = f.word(f.take("testIdAttribute"))
	c.Headers = f.constants(f.headerList(f.take("headers", "extraHTTPHeaders")))
	for _, v := range f.take("headerOrigins").list() {
		c.HeaderOrigins = append(c.HeaderOrigins, f.absoluteURL(v, "https", "http"))
	}
	if v := f.take("basicAuth", "httpCredentials"); !v.absent() {
		const example = `basicAuth: {username: ada, password: "${PASSWORD}"}`
		auth := f.fields(v)
		c.BasicAuth = &BasicAuth{Username: f.word(auth.need("username", example, "user"))}
		c.BasicAuth.Password, _ = f.constant(auth.need("password", example))
		auth.done()
	}
	c.IgnoreHTTPSErrors = f.flag(f.take("ignoreHTTPSErrors"))
	c.StorageState = f.path(f.take("storageState"))
	c.Secrets = f.secrets(f.take("secrets"))
	for _, v := range f.take("background").list() {
		t := f.urlPattern(v)
		found := map[string]string{}
		f.resolve(f.variables, found)
		if t.Typed = Literal(t.Expand(found)).Typed; t.Typed != "" {
			c.Background = append(c.Background, t)
		}
	}
	for _, v := range f.take("webServer", "webServers").list() {
		c.WebServers = append(c.WebServers, f.webServer(v))
	}
}

func (r *reader) constants(list []named) map[string]string {
	if len(list) == 0 {
		return nil
	}
	values := map[string]string{}
	for _, e := range list {
		values[e.name.Value], _ = r.constant(e.value)
	}
	return values
}

// secrets reads names of variables. ${NAME} names one too: its value must never be taken for a name, and be printed.
func (r *reader) secrets(v value) []string {
	var names []string
	for _, item := range v.list() {
		typed, ok := r.scalar(item)
		for name := range strings.SplitSeq(typed, ",") {
			if name = strings.Trim(name, "${} "); isName(name) {
				names = append(names, name)
			} else if ok {
				r.add(problem{Position: r.src.position(item.Node), title: "secrets takes the names of variables, not their values",
					fix: "write: secrets: [API_TOKEN], and set API_TOKEN in the environment or in .env"})
			}
		}
	}
	return names
}

func (r *reader) absoluteURL(v value, schemes ...string) string {
	typed := r.word(v)
	u, err := url.Parse(typed)
	if typed != "" && (err != nil || !slices.Contains(schemes, u.Scheme) || u.Host == "" && u.Scheme != "file") {
		fix := fmt.Sprintf("write: %s: %s://localhost:3000", v.key, schemes[0])
		if !strings.Contains(typed, "://") && !strings.ContainsAny(v.Value[:1], "$/") {
			fix = fmt.Sprintf("write: %s: %s://%s", v.key, schemes[0], brief(v.Value))
		}
		r.fail(v.Node, v.key+" takes a whole URL, with its scheme and host", fix)
	}
	return typed
}

func (r *reader) command(v value) string {
	command := r.word(v)
	if strings.Contains(command, "\u00a0") && isPlain(v.Node) {
		r.fail(v.Node, "this command holds a no-break space, at which a shell does not split it", falseSpaceFix)
	}
	return command
}

func (r *reader) webServer(v value) WebServer {
	const example = "webServer: {command: npm start, url: http://localhost:3000}"
	f := r.fields(v)
	server := WebServer{
		Position:      r.src.position(v.Node),
		Command:       r.command(f.need("command", example)),
		Dir:           cmp.Or(r.path(f.take("dir", "cwd")), filepath.Dir(r.src.name)),
		Env:           r.constants(r.dictionary(f.take("env"), verbatim)),
		Timeout:       r.limit(f.take("timeout")),
		ReuseExisting: r.flag(f.take("reuseExisting", "reuseExistingServer")),
	}
	shutdown := r.fields(f.take("gracefulShutdown"))
	server.GracefulShutdown = Shutdown{r.choice(shutdown.take("signal"), "SIGTERM", "SIGINT"), r.optionalDuration(shutdown.take("timeout"))}
	shutdown.done()
	switch address := r.onlyOne(f.take("url"), f.take("port")); address.key {
	case "url":
		server.URL = r.absoluteURL(address, "http", "https")
	case "port":
		server.URL = "http://localhost:" + strconv.Itoa(r.number(address, 1, 65535))
	default:
		f.lacks("webServer has no url to wait for", "write: "+example)
	}
	f.done()
	return server
}
