package page_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"testing"

	"retrial/runner/internal/driver"
	"retrial/runner/internal/page"
)

const restless = `<style>
@keyframes slide { to { translate: 200px } }
.endless, .endless::after { display: block; content: "loading"; animation: slide 777ms infinite }
.slow { animation: slide 999s forwards; width: 20px; height: 20px; background: blue }
</style>
<p class="endless">a</p><div class="slow"></div><input autofocus>
<svg width="200" height="20"><circle r="9" cy="9"><animate attributeName="cx" to="200" dur="0.9s" repeatCount="indefinite"/></circle></svg>
<p id="scripted">b</p><script>scripted.animate({opacity: [0, 1]}, {duration: 333, iterations: Infinity})</script>
<div id="host"></div><script>host.attachShadow({mode: "open"}).innerHTML = document.querySelector("style").outerHTML + "<p class=endless>c"</script>
<p><span id="clock" style="display: inline-block; width: 200px"></span><script>setInterval(() => clock.textContent = Date.now(), 5)</script>`

func picture(t *testing.T, tab driver.Page, shot page.Shot) *image.RGBA {
	t.Helper()
	p, err := page.TakePicture(within(t, patient), tab, shot)
	must(t, err)
	return p.Image
}

// area says where a colour is in a picture.
func area(picture *image.RGBA, colour color.RGBA) (box image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.RGBAAt(x, y) == colour {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

var blue, masked = color.RGBA{B: 255, A: 255}, color.RGBA{R: 255, B: 255, A: 255}

func TestAnAnimatedPageGivesOnePictureAndThenMovesOn(t *testing.T) {
	markup := restless + fmt.Sprintf(`<iframe src="%s" width="500" height="300"></iframe>`, crossSite(serve(restless+"<script>document.querySelector('input').remove()</script>")))
	shot := page.Shot{Masks: []*page.Locator{css("#clock"), inFrames(css("#clock"), "iframe"), css("#none"), inFrames(css("p"), "#none")}}
	var first *image.RGBA
	for range 3 {
		tab := open(t, markup)
		must(t, page.Expect(within(t, patient), tab, inFrames(css("#clock"), "iframe"), []page.Matcher{matcher("toBeVisible")}))
		got := picture(t, tab, shot)
		if first == nil {
			first = got
		}
		if !bytes.Equal(got.Pix, first.Pix) || got.RGBAAt(215, area(got, blue).Min.Y) != blue {
			t.Fatalf("the pictures differ, or the slow animation is not at its end: %v", area(got, blue))
		}
		if running := evaluate(t, tab, `document.getAnimations().filter(a => a.playState == "running").length`); running != "3" {
			t.Errorf("%s endless animations run afterwards", running)
		}
	}
}

func TestAPictureIsCutToItsTargetAndMasked(t *testing.T) {
	const box = `<div id="box" style="margin: 900px 30px; width: 100px; height: %dpx; background: blue"><div id="ad" style="translate: 10px 20px; width: 30px; height: 5px"></div></div>`
	viewport := `<meta name="viewport" content="width=device-width"><body style="margin: 0">`
	for _, c := range []struct {
		options driver.Options
		height  int
		frames  []string
	}{{desktop, 50, nil}, {desktop, 1000, nil}, {desktop, 50, []string{"iframe"}}, {driver.Options{Width: 400, Height: 600, Scale: 2, Mobile: true}, 1000, nil}} {
		markup := viewport + fmt.Sprintf(box, c.height)
		if c.frames != nil {
			markup = fmt.Sprintf(`<iframe style="margin: 50px; border: 7px solid" src="%s"></iframe>`, serve(markup))
		}
		shot := page.Shot{Target: inFrames(css("#box"), c.frames...), Masks: []*page.Locator{inFrames(css("#ad"), c.frames...)}}
		got, scale := picture(t, ownTab(t, c.options, markup), shot), int(c.options.Scale)
		if want := image.Rect(0, 0, 100*scale, c.height*scale); got.Rect != want || area(got, blue) != want || area(got, masked) != image.Rect(10*scale, 20*scale, 40*scale, 25*scale) {
			t.Errorf("%+v: the picture is %v, blue in %v, and masked in %v", c, got.Rect, area(got, blue), area(got, masked))
		}
	}
}

func TestAPictureSaysWhatItLacks(t *testing.T) {
	address, _ := silentAddress(t)
	for markup, want := range map[string]string{
		`<style>@font-face { font-family: late; src: url(%s) }</style><p style="font-family: late">a`: "a font",
		`<img src="%s">`: "an image", `<img width="1" src="%s">`: "",
	} {
		tab := ownTab(t, desktop, "<body>")
		evaluate(t, tab, fmt.Sprintf("document.body.innerHTML = %q", fmt.Sprintf(markup, address)))
		if got, err := page.TakePicture(within(t, patient), tab, page.Shot{}); got.Loading != want || err != nil {
			t.Errorf("%s: %q, %v", markup, got.Loading, err)
		}
	}
	tab := open(t, `<div style="height: 20000px"></div><p hidden>`)
	for kind, shot := range map[string]page.Shot{page.Invalid: {FullPage: true}, page.Hidden: {Target: css("p")}, page.Missing: {Target: css("a")}} {
		_, err := page.TakePicture(within(t, brief), tab, shot)
		failureOf(t, err, kind)
	}
}
