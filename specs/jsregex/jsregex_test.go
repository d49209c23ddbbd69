package jsregex

import (
	"strings"
	"testing"
)

func TestMeansWhatItDoesInJavaScript(t *testing.T) {
	for _, c := range []struct {
		source, flags, text string
		want                bool
	}{
		{`/api/(?!health)`, "", "/api/cart", true}, {`/api/(?!health)`, "", "/api/health", false},
		{`(?<=\$)\d+`, "", "$5", true}, {`(?<n>a)\k<n>\1`, "", "aaa", true},
		{`^a$`, "", "a\n", false}, {`^a$`, "m", "a\n", true}, {`a.b`, "", "a\nb", false}, {`a.b`, "s", "a\nb", true},
		{`a[^]b`, "", "a\nb", true}, {`^\d$`, "", "٣", false}, {`^\s$`, "", "\u00a0", true}, {`É`, "i", "é", true},
		{`^\p{Lu}\u{1F600}$`, "u", "É😀", true}, {`^[\w-.]+\/a{$`, "", "a-./a{", true},
	} {
		if re, err := Compile(c.source, c.flags); err != nil || re.MatchString(c.text) != c.want {
			t.Errorf("/%s/%s on %q: want %v (%v)", c.source, c.flags, c.text, c.want, err)
		}
	}
}

func TestAnEndlessMatchEnds(t *testing.T) {
	re, _ := Compile(`^(a|a?)+\1$`, "")
	if found, err := re.Match(strings.Repeat("a", 80) + "b"); found || err == nil {
		t.Errorf("got %v, %v", found, err)
	}
}
