package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/proc"
	"retrial/runner/internal/tempdir"
)

// Features that phone home, keep pages alive after a navigation, or cost a process that no test needs.
var disabledFeatures = []string{
	"AutofillServerCommunication", "BackForwardCache", "CertificateTransparencyComponentUpdater",
	"DialMediaRouteProvider", "GlobalMediaControls", "HttpsUpgrades", "IsolateOrigins", "LensOverlay",
	"MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "RenderDocument",
	"SpareRendererForSitePerProcess", "Translate",
	"AimEnabled", "AutoDeElevate", "msEdgeUpdateLaunchServicesPreferredVersion", "msForceBrowserSignIn",
	"NetworkServiceDedicatedThread", // each request would change threads more often
	// Each context would open a database for these, and each process would sample or trace itself.
	"DeclarativePerformanceObserver", "DIPS", "DomStorageSqliteInMemory", "EnablePerfettoSystemTracing", "GwpAsanMalloc", "GwpAsanPartitionAlloc",
	// These break a redirect whose request was paused.
	"AvoidCorsURLLoaderRestartOnRedirect", "BlockOriginHeaderModificationOnRedirect",
}

var flags = []string{
	"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--no-service-autorun", "--no-pings",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-default-apps",
	"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-breakpad",
	"--disable-client-side-phishing-detection", "--disable-domain-reliability", "--disable-field-trial-config",
	"--disable-search-engine-choice-screen", "--metrics-recording-only", "--password-store=basic",
	"--use-mock-keychain", "--disable-dev-shm-usage", "--disable-site-isolation-trials",
	"--disable-edgeupdater", "--disable-updater-scheduler", "--disable-infobars",
	// The full build would ask Google for updates and accounts all the same, so it is given no address to ask.
	"--component-updater=url-source=data:", `--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}`,
	// Edge on Windows would start another process and leave this one, as Chrome would without AutoDeElevate above.
	"--edge-skip-compat-layer-relaunch",
	// The headless shell would send no Accept-Language at all.
	"--accept-lang=en-US,en",
	// A page behind another must run at full speed, and nothing may ask a question.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--disable-hang-monitor",
	"--disable-popup-blocking", "--disable-prompt-on-repost", "--allow-pre-commit-input",
	// An error page that reloads itself would load the app on the browser's own account.
	"--enable-automation", "--disable-auto-reload",
	// Each new context and request would otherwise be a conversation with one more process.
	"--enable-features=NetworkServiceInProcess2",
	"--force-color-profile=srgb", "--disable-features=" + strings.Join(disabledFeatures, ","),
}

// A headless browser has no pointing device, so `@media (hover: hover)` would not match without these.
var headlessFlags = []string{
	"--headless", "--hide-scrollbars", "--mute-audio",
	"--window-size=100,100", // see scripts/window-size.js
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// process is a browser that was started here.
type process struct {
	group     *proc.Group
	profile   string
	downloads string // the only place where a snap can save them; empty for other browsers
	output    proc.Tail
}

func launch(ctx context.Context, l driver.Launch) (*process, wire, error) {
	path := l.Path
	if l.Headed && runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, nil, errors.New("showing the browser needs a display, and DISPLAY is not set: run it on a desktop, or under xvfb-run")
	}
	profile, err := driver.MakeTempFolder(path, "chromium")
	if err != nil {
		return nil, nil, fmt.Errorf("the browser needs a temporary folder: %w", err)
	}
	p := &process{profile: profile}
	if driver.SnapFolder(path) != "" {
		p.downloads = filepath.Join(profile, "downloads")
	}
	if err := writePreferences(profile); err != nil {
		p.stop()
		return nil, nil, fmt.Errorf("the browser's profile could not be written: %w", err)
	}
	cmd := exec.Command(path, arguments(l.Headed, profile)...)
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	l.Log.Debug().Str("path", path).Strs("arguments", cmd.Args[1:]).Msg("starting a browser")
	start := p.startOnPipe
	if runtime.GOOS == "windows" {
		start = p.startOnPort
	}
	w, err := start(ctx, cmd)
	if err != nil {
		p.stop()
		return nil, nil, fmt.Errorf("%s did not start: %w", path, err)
	}
	return p, w, nil
}

// preferences make a full browser download a PDF, as the headless shell does, so that a test means the same on both.
const preferences = `{"plugins": {"always_open_pdf_externally": true}}`

func writePreferences(profile string) error {
	folder := filepath.Join(profile, "Default")
	return errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, "Preferences"), []byte(preferences), 0o600))
}

func arguments(headed bool, profile string) []string {
	args := append([]string{"--user-data-dir=" + profile}, flags...)
	if !headed {
		args = append(args, headlessFlags...)
	}
	if !headed && runtime.GOOS == "linux" {
		args = append(args, "--in-process-gpu") // drawing is done in software there, so no driver needs fencing off
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to run as root with its sandbox
	}
	return append(args, strings.Fields(os.Getenv("RETRIAL_CHROMIUM_ARGS"))...)
}

// startOnPipe talks over descriptors 3 and 4. No port is opened, and the browser exits when they close, so
// not even SIGKILL leaves it behind.
func (p *process) startOnPipe(_ context.Context, cmd *exec.Cmd) (wire, error) {
	theirIn, out, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	in, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	defer theirOut.Close()
	w := newPipe(in, out)
	cmd.Args = append(cmd.Args, "--remote-debugging-pipe")
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	if p.group, err = proc.Start(cmd, false); err != nil {
		w.close()
		return nil, err
	}
	go func() {
		<-p.group.Done() // a helper process may have inherited the pipe and keep it open
		w.close()
	}()
	return w, nil
}

// startOnPort is for Windows, where a child cannot be given numbered descriptors.
func (p *process) startOnPort(ctx context.Context, cmd *exec.Cmd) (wire, error) {
	cmd.Args = append(cmd.Args, "--remote-debugging-port=0")
	var err error
	if p.group, err = proc.Start(cmd, true); err != nil {
		return nil, err
	}
	for {
		data, _ := os.ReadFile(filepath.Join(p.profile, "DevToolsActivePort"))
		if lines := strings.Fields(string(data)); len(lines) == 2 {
			return dial(ctx, "ws://127.0.0.1:"+lines[0]+lines[1])
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-p.group.Done():
			return nil, errors.New(p.exitReason())
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// exitReason explains a browser that ended before it answered.
func (p *process) exitReason() string {
	output := p.output.String()
	if strings.Contains(output, "No usable sandbox") {
		return "this system does not allow Chromium's sandbox; in a container or on a CI runner, " +
			"set RETRIAL_CHROMIUM_ARGS=--no-sandbox"
	}
	lines := strings.Split(output, "\n")
	return strings.TrimSuffix("it ended without answering as a Chromium would: "+
		strings.Join(lines[max(0, len(lines)-3):], " / "), ": ")
}

// stop kills the browser outright: its profile is thrown away, so there is nothing to shut down in order.
func (p *process) stop() {
	if p.group != nil {
		p.group.Stop(0)
	}
	tempdir.Remove(p.profile)
}
