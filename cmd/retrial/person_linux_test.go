package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

var screenshots = flag.String("screenshots", "", "keep pictures of the recorder's screen in this `folder`")

// person uses retrial's browser with a real pointer and keyboard, through the X server. The DevTools protocol is only
// their eyes: it tells where things are, and sends no input.
type person struct {
	t       testing.TB
	run     *invocation
	display string
	ctx     context.Context
	eyes    *websocket.Conn
	calls   int
	windows map[string]*window // by target
	in      *window            // where they are working
}

// window is a tab or the toolbar.
type window struct {
	target, session string
	origin          spot    // of its viewport on the screen
	zoom            float64 // 0 until both are known
}

type spot struct{ X, Y float64 }

// sitDown starts retrial with a display, and returns once it has printed ready.
func (w *workspace) sitDown(display, ready string, args ...string) *person {
	w.t.Helper()
	temporary, err := os.MkdirTemp("", "person") // short, since the browser puts a socket there
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	p := &person{t: w.t, run: w.command(args...), display: display, windows: map[string]*window{}}
	p.run.cmd.Env = append(p.run.cmd.Env, "DISPLAY="+display, "TMPDIR="+temporary, "RETRIAL_CHROMIUM_ARGS=--remote-debugging-port=0")
	_, _ = p.run.cmd.StdinPipe() // open, as a terminal is
	p.run.launch().awaitOutput(ready, 1)

	var cancel context.CancelFunc
	p.ctx, cancel = context.WithTimeout(context.Background(), hangLimit)
	w.t.Cleanup(cancel)
	var address []string
	p.until("the browser listens", func() bool {
		if files, _ := filepath.Glob(filepath.Join(temporary, "*", "DevToolsActivePort")); len(files) > 0 {
			address = strings.Fields(w.read(files[0]))
		}
		return len(address) == 2
	})
	if p.eyes, _, err = websocket.Dial(p.ctx, "ws://127.0.0.1:"+address[0]+address[1], nil); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = p.eyes.CloseNow() })
	p.eyes.SetReadLimit(-1)
	return p
}

// until looks again and again, as a person does who waits for something.
func (p *person) until(what string, holds func() bool) {
	p.t.Helper()
	for patience := time.Now().Add(30 * time.Second); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(patience) || p.ctx.Err() != nil {
			p.photograph("stuck")
			_ = p.run.cmd.Process.Signal(os.Interrupt) // which has it print the steps so far
			<-p.run.done
			p.t.Fatalf("waited in vain until %s\n%s", what, p.run.output())
		}
	}
}

// ask leaves result as it is if the browser refuses, as it does between two documents.
func (p *person) ask(session, method string, params map[string]any, result any) {
	p.t.Helper()
	p.calls++
	err := wsjson.Write(p.ctx, p.eyes, map[string]any{"id": p.calls, "sessionId": session, "method": method, "params": params})
	var reply struct {
		ID     int
		Result json.RawMessage
	}
	for err == nil && reply.ID != p.calls {
		reply.Result = nil
		err = wsjson.Read(p.ctx, p.eyes, &reply)
	}
	if err != nil {
		p.photograph("stuck")
		p.t.Fatalf("%s: %v\n%s", method, err, p.run.output())
	}
	_ = json.Unmarshal(reply.Result, result)
}

// turnTo goes to the window whose title holds a text.
func (p *person) turnTo(title string) {
	p.t.Helper()
	p.in = nil
	p.until("there is a window "+title, func() bool {
		var found struct {
			TargetInfos []struct{ TargetID, Type, Title string }
		}
		p.ask("", "Target.getTargets", nil, &found)
		for _, target := range found.TargetInfos {
			if target.Type != "page" || !strings.Contains(target.Title, title) {
				continue
			}
			if p.in = p.windows[target.TargetID]; p.in == nil {
				var attached struct{ SessionID string }
				p.ask("", "Target.attachToTarget", map[string]any{"targetId": target.TargetID, "flatten": true}, &attached)
				p.in = &window{target: target.TargetID, session: attached.SessionID}
				p.windows[target.TargetID] = p.in
				p.ask(p.in.session, "Page.enable", nil, new(any))
			}
		}
		return p.in != nil
	})
}

//go:embed testdata/record/eyes.js
var eyesScript string

// look evaluates an expression in the current window, with the functions of eyes.js.
func (p *person) look(expression string, result any) {
	p.t.Helper()
	var reply struct {
		Result struct{ Value json.RawMessage }
	}
	p.ask(p.in.session, "Runtime.evaluate", map[string]any{
		"expression": "(() => {" + eyesScript + "return " + expression + "})()", "returnByValue": true, "awaitPromise": true,
	}, &reply)
	_ = json.Unmarshal(reply.Result.Value, result)
}

// find waits for an element to stand still where the pointer can reach it. See eyes.js for how it is named.
func (p *person) find(element string) spot {
	p.t.Helper()
	var found *spot
	p.until(element+" shows", func() bool {
		p.look(fmt.Sprintf("restingMiddle(%q)", element), &found)
		return found != nil
	})
	return *found
}

func (p *person) xdotoolCommand(args ...string) *exec.Cmd {
	command := exec.CommandContext(p.ctx, "xdotool", args...)
	command.Env = append(os.Environ(), "DISPLAY="+p.display, "LC_ALL=C.UTF-8")
	return command
}

func (p *person) xdotool(args ...string) string {
	p.t.Helper()
	output, err := p.xdotoolCommand(args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("xdotool %v: %v: %s (run make setup)", args, err, output)
	}
	return string(output)
}

// moveTo moves the pointer to a spot of the current window's viewport.
func (p *person) moveTo(to spot) {
	p.t.Helper()
	if p.in.zoom == 0 {
		p.measure()
	}
	p.xdotool("mousemove", fmt.Sprint(int(p.in.origin.X+to.X*p.in.zoom)), fmt.Sprint(int(p.in.origin.Y+to.Y*p.in.zoom)))
}

// measure points at two places of the window, and sees where in the page they are.
func (p *person) measure() {
	p.t.Helper()
	var found struct {
		Bounds struct{ Left, Top, Width, Height float64 }
	}
	p.ask("", "Browser.getWindowForTarget", map[string]any{"targetId": p.in.target}, &found)
	var last *spot // the browser may tell of the pointer's last place again before it tells of the new one
	pointAt := func(x float64) (onScreen spot, inPage *spot) {
		onScreen = spot{found.Bounds.Left + x, found.Bounds.Top + found.Bounds.Height - 60}
		p.until("the pointer reaches the page", func() bool {
			onScreen.Y--
			p.look("watchPointer()", new(any))
			p.xdotool("mousemove", fmt.Sprint(onScreen.X), fmt.Sprint(onScreen.Y))
			p.look("pointerSeen", &inPage)
			return inPage != nil && (last == nil || inPage.X != last.X)
		})
		last = inPage
		return onScreen, inPage
	}
	left, leftInPage := pointAt(20)
	right, rightInPage := pointAt(found.Bounds.Width - 60)
	p.in.zoom = (right.X - left.X) / (rightInPage.X - leftInPage.X)
	p.in.origin = spot{left.X - leftInPage.X*p.in.zoom, left.Y - leftInPage.Y*p.in.zoom}
}

func (p *person) hover(element string) { p.t.Helper(); p.moveTo(p.find(element)) }

// takeFocus does what a window manager would at a click.
func (p *person) takeFocus() {
	_, under, _ := strings.Cut(p.xdotool("getmouselocation"), "window:")
	p.xdotool("windowfocus", "--sync", strings.TrimSpace(under))
}

func (p *person) click(element string) {
	p.t.Helper()
	p.hover(element)
	p.takeFocus()
	p.xdotool("click", "1")
}

func (p *person) doubleClick(element string) {
	p.t.Helper()
	p.hover(element)
	p.takeFocus()
	p.xdotool("click", "--repeat", "2", "--delay", "80", "1")
}

// drag waits for the page at each move, which a browser would otherwise merge with the next.
func (p *person) drag(from, to spot) {
	p.t.Helper()
	p.moveTo(from)
	p.takeFocus()
	p.xdotool("mousedown", "1")
	for _, share := range []float64{0.1, 0.3, 0.6, 0.9, 0.98, 1} {
		p.moveTo(spot{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share})
		p.look("twoFrames()", new(any))
	}
	p.xdotool("mouseup", "1")
}

func (p *person) write(text string)    { p.t.Helper(); p.xdotool("type", "--", text) }
func (p *person) press(keys ...string) { p.t.Helper(); p.xdotool(append([]string{"key"}, keys...)...) }

// enterAddress clicks the address bar, just above the viewport. Ctrl+L would go to the page first, and with it any key
// that is typed before the page has declined it.
func (p *person) enterAddress(url string) {
	p.t.Helper()
	p.xdotool("mousemove", fmt.Sprint(int(p.in.origin.X+400)), fmt.Sprint(int(p.in.origin.Y-24)), "click", "1")
	p.write(url + "\n")
}

// inToolbar does something there, and turns back.
func (p *person) inToolbar(do func()) {
	p.t.Helper()
	before := p.in
	p.turnTo("retrial")
	do()
	p.in = before
}

func (p *person) useToolbar(button string) {
	p.t.Helper()
	p.inToolbar(func() { p.click("button=" + button) })
}

// awaitToolbar waits until a part of the toolbar shows a text.
func (p *person) awaitToolbar(part, text string) {
	p.t.Helper()
	p.inToolbar(func() {
		var shown string
		p.until(fmt.Sprintf("%s shows %q", part, text), func() bool {
			p.look(fmt.Sprintf("shownIn(%q)", part), &shown)
			return strings.Contains(shown, text)
		})
	})
}

// recorded waits until the last step holds a text.
func (p *person) recorded(text string) { p.t.Helper(); p.awaitToolbar("li:last-child", text) }

// pick uses one of the toolbar's buttons on an element.
func (p *person) pick(button, element string) {
	p.t.Helper()
	p.useToolbar(button)
	p.awaitToolbar("#notice", "Click an element")
	p.click(element)
	p.inToolbar(func() {
		p.until("the element is picked", func() (done bool) { p.look(`!shownIn("#notice")`, &done); return done })
	})
}

// photograph keeps a picture of the whole screen, if -screenshots asks for that.
func (p *person) photograph(name string) {
	if *screenshots != "" {
		file := filepath.Join(*screenshots, strings.ReplaceAll(p.t.Name(), "/", "-")+"-"+name+".png")
		_ = exec.Command("ffmpeg", "-y", "-f", "x11grab", "-i", p.display, "-frames:v", "1", file).Run()
	}
}

// chooseFile uses the system's file chooser, which opens a path only once it has looked it up.
func (p *person) chooseFile(path string) {
	p.t.Helper()
	const search = "search --onlyvisible --name ^Open.File"
	p.xdotool(strings.Fields(strings.Replace(search, " ", " --sync ", 1) + " windowfocus --sync")...)
	p.write(path)
	var pressed time.Time
	p.until("the file chooser closes", func() bool {
		if time.Since(pressed) > 2*time.Second { // not so often that one press reaches the page
			p.press("alt+o")
			pressed = time.Now()
		}
		return p.xdotoolCommand(strings.Fields(search)...).Run() != nil
	})
}

// answerPrompt goes through the protocol, since nothing else tells when a prompt has opened.
func (p *person) answerPrompt(answer string) {
	p.t.Helper()
	p.until("a prompt opens", func() bool {
		var answered *struct{}
		p.ask(p.in.session, "Page.handleJavaScriptDialog", map[string]any{"accept": true, "promptText": answer}, &answered)
		return answered != nil
	})
}
