package driver_test

import (
	"io"
	"net/http"
	"os"
	"testing"

	"retrial/runner/internal/driver"
)

func TestBackInAnIframe(t *testing.T) {
	contract(t, func(r *rig) {
		first := r.serve("<title>first</title>")
		t := r.show(`<iframe src="` + first + `"></iframe>`)
		for _, next := range []string{r.serve("<title>second</title>"), first + "#part"} {
			r.value(t, `void (frames[0].location = "`+next+`")`)
			r.eventually(t, `frames[0].location == "`+next+`" && frames[0].document.readyState == "complete"`)
			r.must(t.Back(r.ctx))
			r.expect(t, "frames[0].location.href", first)
		}
	})
}

func TestAPageStaysWhenItsDialogIsDismissed(t *testing.T) {
	contract(t, func(r *rig) {
		t := r.show("before")
		t.staysOnPage = true
		t.visit(r.serve(`<input id=field ` + at(0, 0) + `><script>onbeforeunload = e => e.preventDefault()</script>`))
		r.click(t, 50, 50)
		r.value(t, `field.value = "draft"`)
		r.must(t.Reload(r.ctx))
		r.must(t.Back(r.ctx))
		t.visit(r.serve("next"))
		r.expect(t, "field.value", "draft")
		if len(t.dialogs) != 3 {
			r.Errorf("the dialogs were %q", t.dialogs)
		}
	})
}

func TestDownloadsThatArePagesOfTheirOwn(t *testing.T) {
	contract(t, func(r *rig) { r.exerciseDownloadKinds() })
}

func (r *rig) exerciseDownloadKinds() {
	pdf := r.handle(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "%PDF-content") })
	blob := func(kind string) string {
		return `window.URL.createObjectURL(new Blob(['%PDF-content'], {type: '` + kind + `'}))`
	}
	t := r.open(driver.Options{DownloadDir: r.TempDir()})
	for i, link := range []string{
		`onclick="Object.assign(document.createElement('a'), {download: 'a.tgz', href: ` + blob("") + `}).click()"`,
		`download="a.txt" href="data:,%25PDF-content"`,
		`onclick="location = ` + blob("application/pdf") + `"`,
		`target="_blank" href="` + pdf + `"`,
	} {
		t.visit(r.serve(`<a ` + at(0, 0) + ` ` + link + `></a>`))
		r.click(t, 50, 50)
		r.until("the download of "+link, func() bool { return len(heard[driver.DownloadEnded](t)) > i })
		ended := heard[driver.DownloadEnded](t)[i]
		if content, err := os.ReadFile(ended.Path); string(content) != "%PDF-content" {
			r.Errorf("%s gave %+v with %q (%v)", link, ended, content, err)
		}
	}
	r.until("the end of the download's tab", func() bool { return len(t.session.Pages()) == 1 })
}
