package heal

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/smtp"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func fetched(t testing.TB, folder string) string {
	path := filepath.Join("..", "..", "..", ".cache", "upgrades", folder)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run .ci/setup bench", err)
	}
	return path
}

// serveOffline keeps the browser from asking any other host for fonts or scripts.
func serveOffline(t testing.TB, site http.Handler) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// localCopies points a template at the packages that it would take from a CDN, or from its own build.
var localCopies = strings.NewReplacer(
	"../../plugins/jquery/", "/packages/jquery@3.6.0/dist/", "plugins/jquery/", "/packages/jquery@3.6.0/dist/",
	"../../plugins/bootstrap/", "/packages/bootstrap@4.6.1/dist/", "plugins/bootstrap/", "/packages/bootstrap@4.6.1/dist/",
	"../../plugins/fontawesome-free/", "/packages/fontawesome-free@5.15.4/", "plugins/fontawesome-free/", "/packages/fontawesome-free@5.15.4/",
	"dist/js/demo.js", "", // it opens an alert to say that it is a demo
	`rel="preconnect"`, "", // a connection that the page's policy may not stop
	`<script src="https://kit.fontawesome.com/42d5adcbca.js" crossorigin="anonymous"></script>`, `<link rel="stylesheet" href="/packages/fontawesome-free@5.15.4/css/all.css">`,
	"simple-datatables.min.js", "simple-datatables.js", "style.min.css", "style.css",
	"https://cdn.jsdelivr.net/npm/", "/packages/", "https://use.fontawesome.com/releases/v6.3.0/", "/packages/fontawesome-free@6.3.0/",
	"https://cdnjs.cloudflare.com/ajax/libs/SimpleLightbox/2.1.0/", "/packages/simple-lightbox@2.1.0/dist/",
	"https://cdnjs.cloudflare.com/ajax/libs/simple-line-icons/2.5.5/css/simple-line-icons.min.css", "/packages/simple-line-icons@2.5.5/css/simple-line-icons.css",
)

func allPackages(t testing.TB) http.Handler {
	return http.StripPrefix("/packages", http.FileServer(http.Dir(fetched(t, ""))))
}

// serveTemplate serves a folder of pages at the root, and beside them what its package has further up.
func serveTemplate(t testing.TB, folder string) string {
	whole, _, _ := strings.Cut(folder, "/")
	pages, above := fetched(t, folder), fetched(t, whole)
	site := http.NewServeMux()
	site.Handle("/packages/", allPackages(t))
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		path := filepath.Join(pages, r.URL.Path)
		switch text, err := os.ReadFile(path); {
		case err != nil:
			http.ServeFile(w, r, filepath.Join(above, r.URL.Path))
		case strings.HasSuffix(path, ".html"):
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprint(w, localCopies.Replace(string(text)))
		default:
			http.ServeFile(w, r, path)
		}
	})
	return serveOffline(t, site)
}

// serveWidget serves a page of ours that loads the package from /ui/.
func serveWidget(page string) func(testing.TB, string) string {
	return func(t testing.TB, folder string) string {
		site := http.NewServeMux()
		site.Handle("/", http.FileServer(http.Dir(filepath.Join("testdata", "upgrades", page))))
		site.Handle("/packages/", allPackages(t))
		site.Handle("/ui/", http.StripPrefix("/ui", http.FileServer(http.Dir(fetched(t, folder)))))
		return serveOffline(t, site)
	}
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// startServer waits until the server listens on each port, and stops it when the test ends.
func startServer(t testing.TB, server *exec.Cmd, ports ...string) {
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for _, port := range ports {
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
			connection, err := net.Dial("tcp", "127.0.0.1:"+port)
			if err == nil {
				connection.Close()
				break
			}
			if time.Now().After(deadline) {
				t.Fatal(err)
			}
		}
	}
}

func forwardTo(port string) http.Handler {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port})
	proxy.ErrorLog = log.New(io.Discard, "", 0) // a closed tab cancels its requests
	return proxy
}

// serveMailDev starts MailDev on loopback, with two mails in it.
func serveMailDev(t testing.TB, folder string) string {
	smtpPort, webPort := freePort(t), freePort(t)
	server := exec.Command("node", filepath.Join(fetched(t, folder), "node_modules", ".bin", "maildev"),
		"--ip", "127.0.0.1", "--web-ip", "127.0.0.1", "--smtp", smtpPort, "--web", webPort, "--mail-directory", t.TempDir(), "--hide-extensions", "STARTTLS")
	startServer(t, server, smtpPort, webPort)
	for _, subject := range []string{"Your invoice", "Welcome aboard"} {
		mail := "From: shop@example.com\r\nTo: ann@example.com\r\nSubject: " + subject + "\r\nContent-Type: text/html\r\n\r\n<p>Hello</p>\r\n"
		must(t, smtp.SendMail("127.0.0.1:"+smtpPort, nil, "shop@example.com", []string{"ann@example.com"}, []byte(mail)))
	}
	return "http://127.0.0.1:" + webPort
}

// serveNodeRED starts Node-RED on loopback, with two flows. Its editor saves preferences as they change; those requests
// stop here, so that no test sees another's.
func serveNodeRED(t testing.TB, folder string) string {
	port, home := freePort(t), t.TempDir()
	must(t, os.CopyFS(home, os.DirFS(filepath.Join("testdata", "upgrades", "node-red"))))
	startServer(t, exec.Command("node", filepath.Join(fetched(t, folder), "node_modules", "node-red", "red.js"),
		"--port", port, "--userDir", home, "--settings", filepath.Join(home, "settings.js")), port)
	editor := forwardTo(port)
	return serveOffline(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		editor.ServeHTTP(w, r)
	}))
}

// serveVerdaccio starts Verdaccio on loopback, with two packages in it and one user.
func serveVerdaccio(t testing.TB, folder string) string {
	port, home := freePort(t), t.TempDir()
	must(t, os.CopyFS(home, os.DirFS(filepath.Join("testdata", "upgrades", "verdaccio"))))
	startServer(t, exec.Command("node", filepath.Join(fetched(t, folder), "node_modules", ".bin", "verdaccio"),
		"--listen", "127.0.0.1:"+port, "--config", filepath.Join(home, "config.yaml")), port)
	return serveOffline(t, forwardTo(port))
}
