package specs

import "slices"

// permissionNames are Playwright's.
var permissionNames = []string{
	"geolocation", "notifications", "clipboard-read", "clipboard-write", "camera", "microphone", "midi", "midi-sysex",
	"background-sync", "accelerometer", "ambient-light-sensor", "gyroscope", "magnetometer", "payment-handler",
	"storage-access", "local-fonts", "local-network-access", "screen-wake-lock",
}

// visitor takes the settings that stand for what a visitor has allowed, where they are, and what they click away.
func (f *fields) visitor(c *Config) {
	for _, v := range f.words(f.take("permissions")) {
		c.Permissions = append(c.Permissions, f.choice(value{v.Node, "a permission"}, permissionNames...))
	}
	if v := f.take("geolocation"); !v.absent() {
		const example, aroundTheEarth = "geolocation: {latitude: 48.8584, longitude: 2.2945}", 4e7
		place := f.fields(v)
		c.Geolocation = &Geolocation{
			Latitude:  f.decimal(place.need("latitude", example, "lat"), -90, 90),
			Longitude: f.decimal(place.need("longitude", example, "lon", "lng"), -180, 180),
			Accuracy:  f.decimal(place.take("accuracy"), 0, aroundTheEarth),
		}
		place.done()
		if !slices.Contains(c.Permissions, "geolocation") {
			c.Permissions = append(c.Permissions, "geolocation")
		}
	}
	for _, v := range f.take("dismiss").list() {
		if button := f.within(v); button != nil {
			found := map[string]string{}
			f.resolve(f.variables, found)
			button.fillIn(found)
			c.Dismiss = append(c.Dismiss, button)
		}
	}
}

func visitorKeys() properties {
	number := decimal()
	return properties{
		"permissions": oneOrMore(enum(permissionNames...)).says("What every page is allowed without asking."),
		"geolocation": object(properties{"latitude": number, "longitude": number, "accuracy": number}).
			requires("latitude", "longitude").says("The place that pages are told, and the permission to ask for it."),
		"dismiss": oneOrMore(ref("target")).says("Buttons of banners, each clicked whenever its banner is in a step's way."),
	}
}

func (r *reader) browserNames(v value) (names []string) {
	for _, word := range r.words(v) {
		if sameKey(word.Value, "msedge") { // Playwright's name for it
			word.Value = "edge"
		}
		names = append(names, r.choice(value{word.Node, "a browser"}, browsers...))
	}
	return names
}
