// Package webserver starts the app under test, waits for it, and stops it.
package webserver

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"retrial/runner/internal/proc"
	"retrial/specs"
)

const (
	defaultTimeout = time.Minute
	pollInterval   = 50 * time.Millisecond
	connectTimeout = 2 * time.Second
	// How long a server gets to shut down, unless it has a setting. A run that was stopped has to end soon.
	stopGrace        = 10 * time.Second
	hurriedStopGrace = 2 * time.Second
)

// Failure is a server that did not come up.
type Failure struct{ Message, Output string }

func (f *Failure) Error() string { return f.Message }

// Server is a running command.
type Server struct {
	group    *proc.Group // nil for a server that was running already
	output   proc.Tail
	drained  chan struct{} // closed when the last of its processes has closed the output
	shutdown specs.Shutdown
	hurried  func() bool
	stopping atomic.Bool
}

// Start returns once the server's URL answers. All that the server prints goes to output, and died is called if it ends
// by itself later on. The error is a *Failure, or the context's.
func Start(ctx context.Context, config specs.WebServer, output io.Writer, died func(how error, lastOutput func() string)) (*Server, error) {
	s := &Server{drained: make(chan struct{}), shutdown: config.GracefulShutdown, hurried: func() bool { return ctx.Err() != nil }}
	timeout := cmp.Or(config.Timeout, defaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	patience := connectTimeout
	if config.ReuseExisting {
		patience = timeout // a development server may be compiling its first page
	}
	briefly, cancelProbe := context.WithTimeout(limited, patience)
	defer cancelProbe()
	if ready, _ := probe(briefly, config.URL); ready {
		if config.ReuseExisting {
			return s, nil
		}
		return nil, &Failure{Message: fmt.Sprintf("the web server was not started, because something else already answers at %s: "+
			"stop it, or set reuseExisting: true", config.URL)}
	}
	cmd := proc.Shell(config.Command)
	cmd.Dir, cmd.Env = config.Dir, os.Environ()
	for name, value := range config.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if err := s.start(cmd, output); err != nil {
		return nil, &Failure{Message: "the web server could not be started: " + err.Error()}
	}
	if problem := s.await(limited, config.URL, timeout); problem != "" {
		s.Stop()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, &Failure{Message: problem, Output: "$ " + config.Command + "\n" + s.lastOutput()}
	}
	go func() {
		<-s.group.Done()
		how := s.group.Err()
		if how == nil && !s.stopping.Load() {
			// A command that has left its server in the background ends well too, and then the URL still answers.
			if ready, _ := probe(ctx, config.URL); !ready && ctx.Err() == nil {
				how = errors.New("exit status 0")
			}
		}
		if how != nil && !s.stopping.Load() {
			died(how, s.lastOutput)
		}
	}()
	return s, nil
}

// IsOurs reports whether the run started this server, and did not find it running.
func (s *Server) IsOurs() bool { return s.group != nil }

// start reads the output through a pipe of its own. That of package exec would close when the shell ends, and
// break a server that still logs.
func (s *Server) start(cmd *exec.Cmd, output io.Writer) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writer.Close()
	go func() {
		defer close(s.drained)
		defer reader.Close()
		_, _ = io.Copy(io.MultiWriter(&s.output, output), reader)
	}()
	cmd.Stdout, cmd.Stderr = writer, writer
	s.group, err = proc.Start(cmd, true)
	return err
}

// lastOutput is for a server that has ended. A process that it left behind may keep the pipe open for good.
func (s *Server) lastOutput() string {
	select {
	case <-s.drained:
	case <-time.After(200 * time.Millisecond):
	}
	return s.output.String()
}

// await returns "" when the URL answers, and otherwise what went wrong.
func (s *Server) await(ctx context.Context, url string, timeout time.Duration) string {
	exited, last := s.group.Done(), "no answer"
	for {
		ready, answer := probe(ctx, url)
		if ready {
			return ""
		}
		last = cmp.Or(answer, last)
		select {
		case <-time.After(pollInterval):
		case <-exited:
			if err := s.group.Err(); err != nil {
				return fmt.Sprintf("the web server ended before %s answered (%v)", url, err)
			}
			exited = nil // it may have left a server in the background, as `docker compose up -d` does
		case <-ctx.Done():
			return fmt.Sprintf("the web server was not ready within %s (%s from %s): check its url, or raise its timeout", timeout, last, url)
		}
	}
}

// probe counts a login wall as ready, and a 404 or a 5xx as not yet. Nothing is sent, so the certificate is moot.
func probe(ctx context.Context, url string) (ready bool, answer string) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false, ""
	}
	transport := &http.Transport{
		DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return false, ""
	}
	_ = response.Body.Close()
	return response.StatusCode < http.StatusNotFound, response.Status
}

// Stop ends the command and everything that it started.
func (s *Server) Stop() {
	if s.group == nil || s.stopping.Swap(true) {
		return
	}
	signal, grace := syscall.SIGTERM, stopGrace
	if s.shutdown.Signal == "SIGINT" {
		signal = syscall.SIGINT
	}
	if s.shutdown.Timeout != nil {
		grace = *s.shutdown.Timeout
	} else if s.hurried() {
		grace = hurriedStopGrace
	}
	s.group.StopWith(signal, grace)
}
