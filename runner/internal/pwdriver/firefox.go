package pwdriver

import "maps"

// stockChannel has Playwright drive an unpatched Firefox, over WebDriver BiDi.
const stockChannel = "moz-firefox"

// stockPrefs are the preferences of a stock Firefox.
func stockPrefs(colorScheme string) map[string]any {
	const dark, light, finePointerThatHovers = 0, 1, 6
	prefs := map[string]any{
		// Clicks never reach a cross-site frame that has a process of its own.
		"fission.webContentIsolationStrategy": 0,

		"layout.css.prefers-color-scheme.content-override": light,
		// A headless Firefox has no pointing device, so `@media (hover: hover)` would not match.
		"ui.primaryPointerCapabilities": finePointerThatHovers,
		"ui.allPointerCapabilities":     finePointerThatHovers,
		// As in a headless Chromium, scroll bars take no room.
		"ui.useOverlayScrollbars": 1,
		// A page restored from memory fires no load event, and Back would wait for one.
		"browser.sessionhistory.max_total_viewers": 0,
		// The site's own empty error page, not Firefox's report of it as a network failure.
		"browser.http.blank_page_with_error_response.enabled": true,
		"browser.download.alwaysOpenPanel":                    false,
		"browser.fixup.alternate.enabled":                     false,
		"pdfjs.disabled":                                      true, // a PDF is a download, as on Chromium
		"general.smoothScroll":                                false,
	}
	if colorScheme == "dark" {
		prefs["layout.css.prefers-color-scheme.content-override"] = dark
	}
	maps.Copy(prefs, offlinePrefs)
	return prefs
}

// offlinePrefs stop the requests that Firefox makes for itself.
var offlinePrefs = map[string]any{
	"app.normandy.enabled":                            false,
	"app.shield.optoutstudies.enabled":                false,
	"app.update.auto":                                 false,
	"browser.discovery.enabled":                       false,
	"browser.ml.enable":                               false,
	"browser.newtab.preload":                          false,
	"browser.region.network.url":                      "",
	"browser.region.update.enabled":                   false,
	"browser.safebrowsing.provider.mozilla.lists":     "",
	"browser.topsites.contile.enabled":                false,
	"browser.translations.enable":                     false,
	"browser.urlbar.quicksuggest.enabled":             false,
	"dom.push.connection.enabled":                     false,
	"extensions.blocklist.enabled":                    false,
	"extensions.systemAddon.update.enabled":           false,
	"media.gmp-manager.url":                           "",
	"messaging-system.rsexperimentloader.enabled":     false,
	"network.captive-portal-service.enabled":          false,
	"network.dns.disablePrefetch":                     true,
	"network.trr.mode":                                5,
	"security.remote_settings.crlite_filters.enabled": false,
	"security.remote_settings.intermediates.enabled":  false,
	"services.settings.server":                        "data:,#remote-settings-dummy/v1",
	"toolkit.telemetry.archive.enabled":               false,
	"toolkit.telemetry.server":                        "",
	"toolkit.telemetry.unified":                       false,
}
