package driver_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"retrial/runner/internal/chromium"
	"retrial/runner/internal/driver"
	"retrial/runner/internal/proc"
	"retrial/runner/internal/pwdriver"
)

// marked returns the command lines of the live processes whose environment holds mark, and of their descendants.
func marked(mark string) map[int]string {
	found := map[int]string{}
	var add func(pid int)
	add = func(pid int) {
		if command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); len(command) > 0 {
			found[pid] = strings.ReplaceAll(string(command), "\x00", " ")
		}
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				id, _ := strconv.Atoi(child)
				add(id)
			}
		}
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); err == nil && strings.Contains(string(environment), mark) {
			add(pid)
		}
	}
	return found
}

// isolate gives whatever the test starts a temporary folder of its own, which also marks those processes.
func (r *rig) isolate() (dir string) {
	dir, err := os.MkdirTemp("", "rt") // short, since Chromium puts a socket below it
	r.must(err)
	r.Cleanup(func() { _ = os.RemoveAll(dir) })
	r.Setenv("TMPDIR", dir)
	return dir
}

func (r *rig) kill(dir string, is func(command string) bool) {
	r.Helper()
	killed := 0
	for pid, command := range marked("TMPDIR=" + dir) {
		if is(command) && syscall.Kill(pid, syscall.SIGKILL) == nil {
			killed++
		}
	}
	if killed == 0 {
		r.Fatalf("nothing to kill in %v", marked("TMPDIR="+dir))
	}
}

func (r *rig) expectNoOrphan(dir string) {
	r.Helper()
	r.until("every process ends", func() bool { return len(marked("TMPDIR="+dir)) == 0 })
}

func isRenderer(command string) bool {
	return strings.Contains(command, "--type=renderer") || strings.HasSuffix(strings.TrimSpace(command), " tab")
}

func isBrowser(command string) bool {
	return strings.Contains(command, "--remote-debugging") && !strings.Contains(command, "--type=")
}

func isNode(command string) bool { return strings.Contains(command, "run-driver") }

// expectEnd checks that a call in progress ends with ErrGone after fault, and that E alone was heard by then.
func expectEnd[E driver.Event](t *tab, fault func()) {
	t.Helper()
	pending := make(chan error)
	go func() {
		// A renderer's death looks like a navigation in the moment before Firefox exits.
		err := driver.ErrNavigated
		for errors.Is(err, driver.ErrNavigated) {
			_, err = t.Evaluate(t.ctx, `new Promise(keep => { window.kept = keep; console.log("waiting") })`)
		}
		pending <- err
	}()
	hear(t, func(e driver.Console) bool { return e.Text == "waiting" })
	fault()
	if err := <-pending; !errors.Is(err, driver.ErrGone) {
		t.Errorf("the call gave %v", err)
	}
	ends := len(heard[driver.Crashed](t)) + len(heard[driver.Lost](t)) + len(heard[driver.PageClosed](t))
	if len(heard[E](t)) == 0 || ends != len(heard[E](t)) {
		t.Errorf("want %T and no other end", *new(E))
	}
	if err := t.Goto(t.ctx, t.serve("")); !errors.Is(err, driver.ErrGone) {
		t.Errorf("a later call gave %v", err)
	}
}

func (r *rig) expectDead() {
	r.Helper()
	r.until("Alive is false", func() bool { return !r.browser.Alive() })
	if _, err := r.browser.NewSession(r.ctx, driver.Options{}, &tab{}); !errors.Is(err, driver.ErrGone) {
		r.Errorf("NewSession on a dead browser gave %v", err)
	}
}

func TestCrashes(t *testing.T) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) {
			r := newRig(t, s)
			dir := r.isolate()
			r.own(s.launch())
			expectEnd[driver.Crashed](r.show(""), func() { r.kill(dir, isRenderer) })
			if !r.browser.Alive() {
				r.browser.Close()
				r.own(s.launch())
			}
			expectEnd[driver.Crashed](r.show(""), func() { r.kill(dir, isBrowser) })
			r.expectDead()
			r.browser.Close()
			r.expectNoOrphan(dir)
		})
	}
}

func TestDeadNodeDriver(t *testing.T) {
	r := newRig(t, firefox)
	dir := r.isolate()
	r.own(firefox.launch())
	expectEnd[driver.Lost](r.show(""), func() { r.kill(dir, isNode) })
	r.expectDead()
	r.expectNoOrphan(dir)
}

// TestKilledRunnerLeavesNoOrphan runs itself as the runner.
func TestKilledRunnerLeavesNoOrphan(t *testing.T) {
	const role = "CONTRACT_RUNNER"
	for _, s := range []*subject{cdp, firefox} {
		t.Run(s.name, func(t *testing.T) {
			r := newRig(t, s)
			if os.Getenv(role) != "" {
				r.own(s.launch())
				r.value(r.show(""), `void setTimeout(() => { for (;;); }, 50)`)
				fmt.Println("ready")
				<-r.ctx.Done()
				return
			}
			dir := r.isolate()
			r.Setenv(role, "1")
			runner := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
			r.startAndRead(runner, &runner.Stdout, "ready")
			r.must(runner.Process.Kill())
			r.expectNoOrphan(dir)
			if left, _ := filepath.Glob(dir + "/retrial-pw-*"); len(left) > 0 {
				r.Errorf("left behind: %v", left)
			}
		})
	}
}

// TestHeadedFirefox also sends Firefox's own requests to a proxy here, which must get none.
func TestHeadedFirefox(t *testing.T) {
	r := newRig(t, firefox)
	l := firefox.launch()
	l.Headed = true
	r.Setenv("WAYLAND_DISPLAY", "")
	r.Setenv("DISPLAY", "")
	if _, err := pwdriver.Start(r.ctx, l); err == nil || !strings.Contains(err.Error(), "xvfb-run") {
		r.Errorf("with no display: %v", err)
	}
	r.showOnXvfbBehindAProxy()
	r.own(l)
	for range 2 {
		page := r.show(`<input id=field ` + at(0, 0) + `>`)
		r.click(page, 50, 50)
		page.press("a")
		r.expect(page, "field.value + innerWidth", "a800")
		page.exerciseDrag()
		page.session.Close()
	}
}

// showOnXvfbBehindAProxy gives later browsers a screen, and a proxy that fails the test if they call out.
func (r *rig) showOnXvfbBehindAProxy() {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24")
	r.Setenv("DISPLAY", ":"+r.startAndRead(xvfb, &xvfb.Stdout, `^\d+`))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.Errorf("the browser called %s%s", request.Host, request.URL.Path)
		w.WriteHeader(http.StatusForbidden)
	}))
	r.Cleanup(proxy.Close)
	r.Setenv("http_proxy", proxy.URL)
	r.Setenv("https_proxy", proxy.URL)
}

// TestHeadedChromium runs the full build, where the other tests run the headless shell.
func TestHeadedChromium(t *testing.T) {
	r := newRig(t, cdp)
	r.showOnXvfbBehindAProxy()
	l := cdp.launch()
	l.Headed = true
	r.own(l)
	r.exerciseDownloadKinds()
	for _, width := range []int{700, 1400} {
		page := r.open(driver.Options{Width: width, Height: 900})
		page.visit(r.serve(""))
		r.eventually(page, "outerWidth >= innerWidth && outerWidth < innerWidth + 40 && outerHeight > 900 && outerHeight < 1100")
	}
}

func TestABrowserThatDoesNotStartIsPassedOver(t *testing.T) {
	r := newRig(t, cdp)
	working, err := chromium.Find("chromium", false)
	r.must(err)
	bin, home := t.TempDir(), t.TempDir()
	install := func(name, script string) {
		r.must(os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o700))
	}
	r.Setenv("HOME", home)
	r.Setenv("PLAYWRIGHT_BROWSERS_PATH", home)
	install("chromium-headless-shell", "# /snap/bin/chromium\nPATH="+os.Getenv("PATH")+" exec "+working+` "$@"`)
	install("chromium", "echo No usable sandbox >&2; : >"+home+"/tried; exit 1")
	r.Setenv("PATH", bin+":/nowhere")
	r.own(cdp.launch())
	if _, err := os.Stat(home + "/tried"); err != nil {
		r.Error("the snap was taken before another browser")
	}
	ended := r.open(driver.Options{DownloadDir: t.TempDir()}).download(r.attachment("a.csv", func(w io.Writer) { _, _ = w.Write([]byte("a")) }), "a.csv")
	if content, _ := os.ReadFile(ended.Path); string(content) != "a" || !strings.HasPrefix(ended.Path, home+"/snap/chromium/common/") {
		r.Errorf("a snap's download: %+v", ended)
	}
}

func TestStartFailures(t *testing.T) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) {
			r := newRig(t, s)
			broken := filepath.Join(t.TempDir(), "browser")
			r.must(os.WriteFile(broken, []byte("#!/bin/sh\necho libgtk is missing >&2\nexit 1\n"), 0o700))
			dir := r.isolate()
			if _, err := s.start(r.ctx, driver.Launch{Name: s.browserName, Path: broken}); err == nil || !strings.Contains(err.Error(), "libgtk is missing") {
				r.Errorf("a broken browser gave %v", err)
			}
			if b, err := s.start(expired(), s.launch()); err == nil {
				b.Close()
				r.Error("a cancelled start succeeded")
			}
			r.expectNoOrphan(dir)
		})
	}
}

// startAndRead starts a program, and returns the first match of pattern in its output.
func (r *rig) startAndRead(cmd *exec.Cmd, output *io.Writer, pattern string) string {
	r.Helper()
	reader, writer, err := os.Pipe()
	r.must(err)
	*output = writer
	// The watchdog that ties the program to this test must not carry the mark.
	cmd.Env = os.Environ()
	mark := os.Getenv("TMPDIR")
	r.Setenv("TMPDIR", "")
	group, err := proc.Start(cmd, true)
	r.Setenv("TMPDIR", mark)
	writer.Close()
	r.must(err)
	r.Cleanup(func() { group.Stop(0); reader.Close() })
	var printed []string
	for lines := bufio.NewScanner(reader); lines.Scan(); printed = append(printed, lines.Text()) {
		if match := regexp.MustCompile(pattern).FindString(lines.Text()); match != "" {
			go func() { _, _ = io.Copy(io.Discard, reader) }()
			return match
		}
		if len(printed) > 100 {
			break
		}
	}
	r.Fatalf("%s never printed %s: %q", cmd, pattern, printed)
	return ""
}

// exerciseRemote checks what a remote browser could get wrong: evidence, frames and files.
func (r *rig) exerciseRemote() {
	downloads := r.TempDir()
	t := r.open(driver.Options{DownloadDir: downloads})
	t.session.Film(0)
	t.exerciseFrames()
	t.expectDownload(downloads, "a,b")
	hear[driver.Picture](t, nil)
	shot, err := t.Screenshot(r.ctx, false)
	r.must(err)
	r.picture(shot, "png")
}

func TestConnectOverCDP(t *testing.T) {
	r := newRig(t, cdp)
	path, err := chromium.Find("chromium", true)
	r.must(err)
	dir := r.isolate()
	server := exec.Command(path, "--headless", "--remote-debugging-port=0", "--user-data-dir="+dir, "--site-per-process",
		"--no-sandbox", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "about:blank")
	socket := r.startAndRead(server, &server.Stderr, `ws://\S+`)

	r.own(driver.Launch{Name: "chromium", Engine: func() string { return engine }, Connect: "http://" + strings.Split(socket, "/")[2]})
	r.exerciseRemote()
	r.browser.Close()

	r.own(driver.Launch{Name: "chromium", Engine: func() string { return engine }, Connect: socket})
	expectEnd[driver.Lost](r.show(""), func() { r.kill(dir, isBrowser) })
	r.expectDead()
	if _, err := cdp.start(r.ctx, driver.Launch{Name: "chromium", Connect: socket + "?token=hush"}); err == nil || strings.Contains(err.Error(), "hush") {
		r.Errorf("connecting to nothing gave %v", err)
	}
}

func TestConnectToPlaywrightServer(t *testing.T) {
	r := newRig(t, viaPlaywright)
	path, err := chromium.Find("chromium", false)
	r.must(err)
	in, err := pwdriver.Locate(r.ctx)
	if err != nil {
		r.Fatalf("run make setup: %v", err)
	}
	dir := r.isolate()
	server := exec.Command(in.Node, filepath.Join(in.Dir, "package", "cli.js"), "run-server", "--host", "127.0.0.1", "--unsafe")
	_, err = server.StdinPipe() // the server ends with its input
	r.must(err)
	l := driver.Launch{Name: "chromium", Engine: func() string { return engine }, Path: path, Connect: r.startAndRead(server, &server.Stdout, `ws://\S+`)}

	r.own(l)
	r.exerciseRemote()
	expectEnd[driver.Lost](r.show(""), func() { r.must(server.Process.Kill()) })
	r.expectDead()
	r.browser.Close()

	l.Connect += "?token=hush"
	if _, err := pwdriver.Start(r.ctx, l); err == nil || strings.Contains(err.Error(), "hush") || !strings.Contains(err.Error(), "ECONNREFUSED") {
		r.Errorf("connecting to nothing gave %v", err)
	}
	r.expectNoOrphan(dir)
}
