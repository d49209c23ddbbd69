//go:build unix

package webserver

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"retrial/specs"
)

// TestMain also plays the app: a server that takes a while to shut down, logs as it does, and then leaves a file.
func TestMain(m *testing.M) {
	address := os.Getenv("SERVE_AT")
	if address == "" {
		os.Exit(m.Run())
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		panic(http.ListenAndServe(address, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
	}()
	received := <-signals
	needs, _ := time.ParseDuration(os.Getenv("NEEDS"))
	time.Sleep(needs)
	fmt.Println("saving")
	_ = os.WriteFile("saved", []byte(received.String()), 0o666)
}

func TestAServerBehindAShellGetsItsTimeToShutDown(t *testing.T) {
	program, _ := os.Executable()
	for _, c := range []struct {
		shutdown    specs.Shutdown
		needs, want string
	}{
		{specs.Shutdown{Timeout: new(time.Minute)}, "400ms", "terminated"},
		{specs.Shutdown{Signal: "SIGINT"}, "0s", "interrupt"},
		{specs.Shutdown{Timeout: new(time.Millisecond)}, "1h", ""},
	} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		address, dir := listener.Addr().String(), t.TempDir()
		_ = listener.Close()
		server, err := Start(t.Context(), specs.WebServer{
			Command: `"$PROGRAM"; true`, URL: "http://" + address, Dir: dir, GracefulShutdown: c.shutdown,
			Env: map[string]string{"PROGRAM": program, "SERVE_AT": address, "NEEDS": c.needs},
		}, io.Discard, func(how error, _ func() string) { t.Error(how) })
		if err != nil {
			t.Fatal(err)
		}
		server.Stop()
		if saved, _ := os.ReadFile(filepath.Join(dir, "saved")); string(saved) != c.want {
			t.Errorf("a server that needs %s left %q, want %q", c.needs, saved, c.want)
		}
	}
}
