package pattern

import "testing"

func TestURLGlobs(t *testing.T) {
	const base = "http://shop:81/app/"
	for _, c := range []struct {
		glob, base, url string
		want            bool
	}{
		{"/api/price", base, "http://shop:81/api/price?x=1", true},
		{"/api/price", base, "http://other/api/price", false},
		{"/api/price", "", "https://other/api/price", true},
		{"api/*", base, "http://shop:81/app/api/a", true},
		{"api/*", base, "http://shop:81/app/api/a/b", false},
		{"**/api/**", base, "http://other/v1/api/a/b", true},
		{"/a/**/z", base, "http://shop:81/a/z", true},
		{"/a/**/z", base, "http://shop:81/a/bz", false},
		{"**/*.{png,jpg}", base, "http://cdn/a.jpg", true},
		{"**/*.{png,jpg}", base, "http://cdn/axjpg", false},
		{"/find?q=*", base, "http://shop:81/find?q=tea", true},
		{"/find?q=*", base, "http://shop:81/find", false},
	} {
		re, err := URL(c.glob, false, "", c.base)
		if err != nil || re.MatchString(c.url) != c.want {
			t.Errorf("%s on %s: want %v (%v, %v)", c.glob, c.url, c.want, re, err)
		}
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	if _, err := URL("**/{a,b", false, "", ""); err == nil {
		t.Error("an open brace was taken")
	}
	if _, err := URL("a(b", true, "i", ""); err == nil {
		t.Error("an open bracket was taken")
	}
}
