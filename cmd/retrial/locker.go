package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/evidence/locker"
	"retrial/evidence/report"
)

// lockerTokenVariable fixes the token, for a script or a bookmark. It is no flag, because other users can read those.
const lockerTokenVariable = "RETRIAL_LOCKER_TOKEN"

// lockerPort is fixed so that links stay valid from one day to the next.
const lockerPort = 7387

func lockerCommand(a *app) *cobra.Command {
	port, open := lockerPort, false
	cmd := &cobra.Command{
		Use:   "locker",
		Short: "Browse runs, evidence, trends and risk in a local web app",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if info, err := os.Stat(a.stateDir); err == nil && !info.IsDir() {
				return fmt.Errorf("%s is a file: --state-dir takes the folder that holds runs/ and history.db", a.stateDir)
			}
			token := cmp.Or(os.Getenv(lockerTokenVariable), rand.Text())
			if !regexp.MustCompile(`^[\w-]{16,200}$`).MatchString(token) {
				return fmt.Errorf("%s must be 16 to 200 letters, digits, - or _\n  unset it for a random token", lockerTokenVariable)
			}
			listener, err := listenOnLoopback(port, cmd.Flags().Changed("port"))
			if err != nil {
				return err
			}
			return a.serveLocker(listener, token, open)
		},
	}
	countFlag(cmd, &port, 0, "port", "the port on 127.0.0.1; a free one for 0, or when the default is busy")
	cmd.Flags().BoolVar(&open, "open", false, "open the Locker in your browser")
	cmd.AddCommand(lockerExportCommand(a))
	return cmd
}

func listenOnLoopback(port int, chosen bool) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil && !chosen {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot serve on port %d: %w\n  choose another, or --port 0 for a free one", port, err)
	}
	return listener, nil
}

func (a *app) serveLocker(listener net.Listener, token string, open bool) error {
	ctx, stop := untilSignal()
	defer stop()
	server := &http.Server{Handler: locker.Handler(a.stateDir, token), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()

	address := "http://" + listener.Addr().String() + "/?token=" + token
	fmt.Fprintf(a.stdout, "Evidence Locker: %s\n  showing %s; Ctrl-C stops it\n", address, report.ShellQuote(report.Printable(a.stateDir)))
	if open {
		private, err := os.MkdirTemp("", "retrial-locker-")
		defer os.RemoveAll(private)
		go func() {
			if err == nil {
				err = openInBrowser(private, address)
			}
			if err != nil {
				fmt.Fprintf(a.stderr, "cannot open a browser (%v): open the address yourself\n", err)
			}
		}()
	}
	select {
	case err := <-failed:
		return exitError{classify.ExitEnvironment, err}
	case <-ctx.Done():
	}
	// A paused video holds its request open for good, so the wait is short.
	grace, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_ = server.Shutdown(grace)
	return nil
}

// openInBrowser goes through a file in a private folder, because other users can read a browser's command line.
func openInBrowser(private, address string) error {
	file := filepath.Join(private, "locker.html")
	if err := os.WriteFile(file, fmt.Appendf(nil, `<meta http-equiv="refresh" content="0; url=%s">`, address), 0o600); err != nil {
		return err
	}
	browser.Stdout, browser.Stderr = nil, nil
	return browser.OpenFile(file)
}
