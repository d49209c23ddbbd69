package bridge

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"retrial/classify"
)

// BenchmarkGreenSuite times 60 passing tests under retrial, which records its own video, and under plain Playwright
// with video kept on failure, and then its trace too. Each x- metric is retrial's time divided by Playwright's.
func BenchmarkGreenSuite(b *testing.B) {
	serveApp(b)
	p := newProject(b, "1.64.1", "speed")
	b.Setenv("APP_BROWSER", systemBrowser(b))
	b.Setenv("PLAYWRIGHT_BROWSERS_PATH", p.lendFFmpeg())
	timed := func(video, trace string, run func() bool) time.Duration {
		b.Setenv("APP_TRACE", trace)
		b.Setenv("APP_VIDEO", video)
		start := time.Now()
		if !run() {
			b.Fatal("the suite did not pass")
		}
		return time.Since(start)
	}
	plainly := func() bool { return p.runPlain() == 0 }
	bridged := func() bool { return p.run().Summary[classify.Secure] == 60 }
	p.runPlain("--list") // compiles the suite
	var plain, traced, ours, both time.Duration
	for b.Loop() {
		plain += timed("retain-on-failure", "off", plainly)
		traced += timed("retain-on-failure", "retain-on-failure", plainly)
		ours += timed("off", "off", bridged)
		both += timed("retain-on-failure", "off", bridged)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(plain.Seconds()/float64(b.N), "s-plain")
	b.ReportMetric(ours.Seconds()/plain.Seconds(), "x-plain")
	b.ReportMetric(ours.Seconds()/traced.Seconds(), "x-plain-with-trace")
	b.ReportMetric(both.Seconds()/plain.Seconds(), "x-plain-with-both-videos")
}

// lendFFmpeg returns a folder of downloads in which Playwright finds the system's ffmpeg as its own.
func (p *project) lendFFmpeg() string {
	ffmpeg, err := exec.LookPath("ffmpeg")
	p.must(err)
	var list struct {
		Browsers []struct{ Name, Revision string }
	}
	p.must(json.Unmarshal([]byte(p.read("node_modules/playwright-core/browsers.json")), &list))
	downloads := filepath.Join(p.dir, "downloads")
	for _, program := range list.Browsers {
		if program.Name != "ffmpeg" {
			continue
		}
		dir := filepath.Join(downloads, "ffmpeg-"+program.Revision)
		p.must(os.MkdirAll(dir, 0o777))
		p.must(os.Symlink(ffmpeg, filepath.Join(dir, "ffmpeg-linux")))
		p.must(os.Symlink(ffmpeg, filepath.Join(dir, "ffmpeg-mac")))
	}
	return downloads
}
