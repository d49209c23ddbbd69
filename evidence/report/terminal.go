package report

import (
	"io"
	"os"

	"golang.org/x/term"

	"retrial/classify"
)

// terminal is what an output can do.
type terminal struct {
	colour bool
	size   func() (columns, rows int) // nil when it cannot be redrawn
}

func detect(w io.Writer, getenv func(string) string) terminal {
	file, isFile := w.(*os.File)
	smart := isFile && term.IsTerminal(int(file.Fd())) && getenv("TERM") != "dumb" && enableEscapes(file)
	t := terminal{colour: smart}
	switch force := getenv("FORCE_COLOR"); {
	case getenv("NO_COLOR") != "":
		t.colour = false
	case force != "":
		t.colour = isOn(force)
	}
	// Some CI services give a job a terminal, and then keep every redraw in the log.
	if smart && !isOn(getenv("CI")) {
		t.size = func() (int, int) {
			if columns, rows, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 && rows > 0 {
				return columns, rows
			}
			return 80, 24
		}
	}
	return t
}

func isOn(value string) bool { return value != "" && value != "0" && value != "false" }

// style is the parameters of a colour code.
type style string

const (
	bold    style = "1"
	dim     style = "2"
	red     style = "1;31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "1;35"
	cyan    style = "36"
)

// paint takes text that is printable already.
func (t terminal) paint(s style, printable string) string {
	if !t.colour || printable == "" {
		return printable
	}
	return "\x1b[" + string(s) + "m" + printable + "\x1b[0m"
}

func styleOf(v classify.Verdict) style {
	switch {
	case v == classify.Secure:
		return green
	case v == classify.AutoRecover:
		return cyan
	case v == classify.Skipped:
		return dim
	case v.ExitCode() == classify.ExitFinding:
		return red
	case v.ExitCode() == classify.ExitEnvironment:
		return magenta
	}
	return yellow
}
