package devices

type size struct{ width, height int }

// family decides a device's user agent, and whether it is mobile and has touch.
type family int

const (
	desktop family = iota
	iPhone
	iPad
	androidPhone
	androidTablet
)

// model is a built-in device. Sizes are of the viewport, so without the browser's bars, which is why
// landscape is not simply portrait turned over.
type model struct {
	name      string
	family    family
	scale     float64
	portrait  size
	landscape size // zero for a desktop
}

var catalog = []model{
	{"desktop", desktop, 1, size{1280, 720}, size{}},
	{"desktop HiDPI", desktop, 2, size{1280, 720}, size{}},
	{"laptop", desktop, 1, size{1366, 768}, size{}},
	{"laptop HiDPI", desktop, 2, size{1440, 900}, size{}},
	{"desktop 1080p", desktop, 1, size{1920, 1080}, size{}},
	{"desktop 1440p", desktop, 1, size{2560, 1440}, size{}},

	{"Galaxy S24", androidPhone, 3, size{360, 780}, size{780, 360}},
	{"Galaxy Tab S9", androidTablet, 2.5, size{640, 1024}, size{1024, 640}},
	{"iPad (gen 7)", iPad, 2, size{810, 1080}, size{1080, 810}},
	{"iPad (gen 11)", iPad, 2.5, size{656, 944}, size{944, 656}},
	{"iPad Mini", iPad, 2, size{768, 1024}, size{1024, 768}},
	{"iPad Pro 11", iPad, 2, size{834, 1194}, size{1194, 834}},
	{"iPhone SE (3rd gen)", iPhone, 2, size{375, 667}, size{667, 375}},
	{"iPhone 13", iPhone, 3, size{390, 664}, size{750, 342}},
	{"iPhone 13 Pro", iPhone, 3, size{390, 664}, size{750, 342}},
	{"iPhone 13 Pro Max", iPhone, 3, size{428, 746}, size{832, 380}},
	{"iPhone 13 Mini", iPhone, 3, size{375, 629}, size{712, 327}},
	{"iPhone 14", iPhone, 3, size{390, 664}, size{750, 340}},
	{"iPhone 14 Plus", iPhone, 3, size{428, 746}, size{832, 378}},
	{"iPhone 14 Pro", iPhone, 3, size{393, 660}, size{734, 343}},
	{"iPhone 14 Pro Max", iPhone, 3, size{430, 740}, size{814, 380}},
	{"iPhone 15", iPhone, 3, size{393, 659}, size{734, 343}},
	{"iPhone 15 Plus", iPhone, 3, size{430, 739}, size{814, 380}},
	{"iPhone 15 Pro", iPhone, 3, size{393, 659}, size{734, 343}},
	{"iPhone 15 Pro Max", iPhone, 3, size{430, 739}, size{814, 380}},
	{"iPhone 16", iPhone, 3, size{393, 659}, size{734, 343}},
	{"iPhone 16 Plus", iPhone, 3, size{430, 739}, size{814, 380}},
	{"iPhone 16 Pro", iPhone, 3, size{402, 681}, size{756, 352}},
	{"iPhone 16 Pro Max", iPhone, 3, size{440, 763}, size{838, 390}},
	{"iPhone 16e", iPhone, 3, size{390, 651}, size{726, 340}},
	{"iPhone 17", iPhone, 3, size{402, 681}, size{756, 352}},
	{"iPhone Air", iPhone, 3, size{420, 719}, size{794, 370}},
	{"iPhone 17 Pro", iPhone, 3, size{402, 681}, size{756, 352}},
	{"iPhone 17 Pro Max", iPhone, 3, size{440, 763}, size{838, 390}},
	{"iPhone 17e", iPhone, 3, size{390, 651}, size{726, 340}},
	{"Pixel 5", androidPhone, 2.75, size{393, 727}, size{802, 293}},
	{"Pixel 6", androidPhone, 2.625, size{412, 839}, size{863, 360}},
	{"Pixel 6 Pro", androidPhone, 3.5, size{412, 816}, size{840, 360}},
	{"Pixel 6a", androidPhone, 2.625, size{412, 839}, size{863, 360}},
	{"Pixel 7", androidPhone, 2.625, size{412, 839}, size{863, 360}},
	{"Pixel 7 Pro", androidPhone, 3.5, size{412, 816}, size{840, 360}},
	{"Pixel 7a", androidPhone, 2.625, size{412, 839}, size{863, 360}},
	{"Pixel 8", androidPhone, 2.625, size{412, 839}, size{863, 360}},
	{"Pixel 8 Pro", androidPhone, 3, size{448, 921}, size{945, 396}},
	{"Pixel 8a", androidPhone, 2.625, size{412, 839}, size{863, 360}},
	{"Pixel 9", androidPhone, 3, size{360, 732}, size{756, 308}},
	{"Pixel 9 Pro", androidPhone, 3, size{427, 876}, size{900, 375}},
	{"Pixel 9 Pro XL", androidPhone, 3, size{448, 921}, size{945, 396}},
	{"Pixel 10", androidPhone, 3, size{360, 732}, size{756, 308}},
	{"Pixel 10 Pro", androidPhone, 3, size{427, 876}, size{900, 375}},
	{"Pixel 10 Pro XL", androidPhone, 3, size{448, 921}, size{945, 396}},
}

// aliases keep their own name in results, so that history goes on when they move to a newer model.
var aliases = []struct{ name, model string }{
	{"phone", "iPhone 17"},
	{"tablet", "iPad Pro 11"},
}

// userAgent is what the browser would send on such a device. Every browser on iOS is Safari underneath.
func (f family) userAgent(browser string) string {
	const (
		safari = ") AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 Mobile/15E148 Safari/604.1"
		chrome = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 "
		gecko  = "; rv:153.0) Gecko/153.0 Firefox/153.0"
	)
	switch {
	case f == iPhone:
		return "Mozilla/5.0 (iPhone; CPU iPhone OS 18_7 like Mac OS X" + safari
	case f == iPad:
		return "Mozilla/5.0 (iPad; CPU OS 18_7 like Mac OS X" + safari
	case f == androidPhone && browser == "firefox":
		return "Mozilla/5.0 (Android 16; Mobile" + gecko
	case f == androidTablet && browser == "firefox":
		return "Mozilla/5.0 (Android 16; Tablet" + gecko
	case f == androidPhone:
		return chrome + "Mobile Safari/537.36"
	case f == androidTablet:
		return chrome + "Safari/537.36"
	}
	return ""
}
