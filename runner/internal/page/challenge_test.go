package page_test

import (
	"testing"

	"retrial/runner/internal/page"
)

func TestChallenge(t *testing.T) {
	const (
		// The policy keeps the browser from asking any of the addresses below.
		offline   = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-eval'">`
		notice    = `<h1>shop.example</h1><p>One moment.</p>`
		login     = `<form><label>Name <input></label><button>Log in</button></form>`
		recaptcha = `<div class="g-recaptcha" data-sitekey="k"></div>`
		dataDome  = `<iframe src="https://geo.captcha-delivery.com/captcha/?cid=1" style="position:fixed;inset:0;width:100%;height:100%"></iframe>`
		awsScript = `<script src="https://a1.edge.sdk.awswaf.com/a1/challenge.js"></script>`
		impScript = `<script src="/_Incapsula_Resource?SWJIYLWA=1"></script>`
	)
	for markup, want := range map[string]string{
		notice + `<script>window._cf_chl_opt = {}</script>`:                                        "Cloudflare challenge",
		notice + `<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>`: "Cloudflare challenge",
		notice + `<form id="challenge-form"><input type="hidden"><input type="submit"></form>`:     "Cloudflare challenge",
		`<script src="//ct.captcha-delivery.com/c.js"></script>`:                                   "DataDome challenge",
		login + dataDome:                                                                              "DataDome challenge",
		notice + `<div id="px-captcha"></div>`:                                                        "PerimeterX challenge",
		`<script>window.gokuProps = {}</script>`:                                                      "AWS WAF challenge",
		awsScript + `<div id="challenge-container"></div>`:                                            "AWS WAF challenge",
		`<iframe id="main-iframe" src="/_Incapsula_Resource?CWUDNSAI=1"></iframe>`:                    "Imperva challenge",
		impScript + `<body></body>`:                                                                   "Imperva challenge",
		notice + `<div id="sec-if-cpt-container"></div>`:                                              "Akamai challenge",
		notice + `<form>` + recaptcha + `<button>Go on</button></form>`:                               "reCAPTCHA gate",
		notice + `<iframe src="https://newassets.hcaptcha.com/captcha/v1/x#frame=checkbox"></iframe>`: "hCaptcha gate",
		notice + `<div class="cf-turnstile"></div>`:                                                   "Turnstile gate",

		``: "",
		`<title>Just a moment...</title><h1>Checking your browser</h1><p>Verify you are human. Cloudflare Ray ID, reCAPTCHA, _cf_chl_opt = 1</p>`: "",
		login + recaptcha:                             "",
		login + `<div id="px-captcha"></div>`:         "",
		notice + recaptcha + `<button>Apply</button>`: "",
		`<nav><a href="/">Shop</a></nav><form>` + recaptcha + `<button>Buy</button></form>`:            "",
		`<div id="root"></div><div class="cf-turnstile"></div>`:                                        "",
		`<div id="root"></div>` + awsScript + impScript:                                                "",
		notice + `<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>`:             "",
		notice + `<iframe src="https://www.google.com/recaptcha/api2/anchor?size=invisible"></iframe>`: "",
		notice + `<script src="/lib.js?from=https://ct.captcha-delivery.com/"></script>`:               "",
		`<form id="challenge-form"><textarea></textarea></form>`:                                       "",
	} {
		if got, err := page.Challenge(within(t, patient), open(t, offline+markup)); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", markup, got, err, want)
		}
	}
}
