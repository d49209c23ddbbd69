package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"retrial/runner/internal/browsers"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/pwdriver"
)

// Tool is a browser or a program that retrial uses, as Doctor found it.
type Tool struct {
	Name    string // one of Browsers, or "driver", "node" or "ffmpeg"
	Version string
	Path    string
	Note    string // what it is for, or what it cannot do
	Problem error  // why it cannot be used, with the fix
}

// Doctor looks for every tool, and starts each browser that it finds. It installs nothing. paths may name the
// executables of some browsers.
func Doctor(ctx context.Context, paths map[string]string) []Tool {
	in, driverErr := pwdriver.Locate(ctx)
	var builds map[string]string
	if driverErr == nil {
		builds, driverErr = in.Builds(ctx)
	}
	var tools []Tool
	for _, name := range Browsers() {
		tools = append(tools, findBrowser(name, paths[name], builds[name], driverErr))
	}
	var starting sync.WaitGroup
	for i := range tools {
		if tools[i].Problem == nil {
			starting.Go(func() { tools[i].Version, tools[i].Problem = tryBrowser(ctx, tools[i]) })
		}
	}
	starting.Wait()

	node := Tool{Name: "node", Version: in.NodeVersion, Path: in.Node}
	if in.Node == "" {
		node.Problem = errors.New("only the driver needs it: install Node.js 20 or newer, or run `retrial doctor --install driver`")
	}
	pw := Tool{Name: "driver", Version: pwdriver.Version, Path: in.Dir, Note: "Playwright's, for Firefox, WebKit and Playwright servers"}
	if driverErr != nil {
		pw = Tool{Name: pw.Name, Note: pw.Note, Problem: driverErr}
	}
	return append(tools, pw, node, findFFmpeg(ctx))
}

func findBrowser(name, path, build string, driverErr error) Tool {
	t := Tool{Name: name, Path: path}
	if path == "" {
		t.Path, t.Note, t.Problem = browsers.Find(name, build)
	}
	if t.Problem == nil && !browsers.IsChromium(name) {
		t.Problem = driverErr
	}
	return t
}

func tryBrowser(ctx context.Context, t Tool) (version string, err error) {
	b, err := browsers.Start(ctx, driver.Launch{Name: t.Name, Path: t.Path})
	if err != nil {
		return "", err
	}
	defer b.Close()
	return b.Version(), nil
}

// chromiumStarts goes further than finding one: on Ubuntu, chromium-browser may be a stub that asks for a snap.
func chromiumStarts(ctx context.Context) bool {
	_, err := tryBrowser(ctx, Tool{Name: "chromium"})
	return err == nil
}

func findFFmpeg(ctx context.Context) Tool {
	t := Tool{Name: "ffmpeg"}
	t.Path, _ = exec.LookPath("ffmpeg")
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, t.Path, "-version").Output()
	if words := strings.Fields(string(output)); err == nil && len(words) > 2 {
		t.Version = words[2]
	} else {
		t.Problem = errors.New("without it a video is an HTML page, not WebM: install ffmpeg with the system's package manager")
	}
	return t
}

// Installable returns the names that Install takes.
func Installable() []string { return []string{"driver", "chromium", "firefox", "webkit"} }

// Install fetches Playwright's driver and its builds of the named browsers, and says how it goes on progress.
// Chromium is fetched only where none starts. An error is about the driver: whether a browser can be
// used, downloaded or not, is for Doctor to say.
func Install(ctx context.Context, names []string, progress io.Writer) error {
	if slices.Contains(names, "chromium") && chromiumStarts(ctx) {
		fmt.Fprintln(progress, "chromium: the system has one")
		if names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "chromium" }); len(names) == 0 {
			return nil
		}
	}
	in, err := pwdriver.Locate(ctx)
	if errors.Is(err, pwdriver.ErrNoDriver) {
		fmt.Fprintf(progress, "driver: installing Playwright %s in %s\n", pwdriver.Version, in.Dir)
		in, err = pwdriver.Install(ctx)
	}
	if err != nil {
		return err
	}
	failed := ""
	for _, name := range names {
		switch {
		case name == "driver":
		case failed != "":
			fmt.Fprintf(progress, "%s: not downloaded, since it comes from the same place as %s\n", name, failed)
		default:
			fmt.Fprintf(progress, "%s: fetching Playwright's build\n", name)
			if err := in.InstallBrowser(ctx, name, progress); err != nil && ctx.Err() == nil {
				failed = name
				fmt.Fprintf(progress, "%s: the download failed: %v\n  The system's browser is used where there is one. "+
					"Behind a proxy, set HTTPS_PROXY; for a mirror, PLAYWRIGHT_DOWNLOAD_HOST.\n", name, err)
			}
		}
	}
	return ctx.Err()
}
