package text

import "testing"

func TestEscaping(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Printable("\x1b[31mred\x1b[0m\x1b]0;title\a\r\u009b\u202e\xff"), `red\x1b]0;title\x07\x0d\x9b\u202e` + "\ufffd"},
		{Printable("a::b\n \u00a0::error::x\r\n\x1b[0m:::y"), "a::b\n \u00a0: :error::x\n: ::y"},
		{Printable("x ##[error]y ##vso[task] ## z"), "x ## [error]y ## vso[task] ## z"},
		{Line("a\n::b\tc"), "a ::b c"},
		{Shorten("日本語です", 10), "日本…"},
		{ShellQuote("a/b.yaml:3"), "a/b.yaml:3"},
		{ShellQuote("it's $HOME"), `'it'\''s $HOME'`},
		{ShellQuote(""), "''"},
		{Markdown("# <b>[a](b)|\n@ann"), `\# \<b\>\[a\](b)\| \@ann`},
		{Markdown(`got "https://a.test/x_y?z=*", see WWW.b.test. [c](http://c.test) ann@d.test`),
			"got \"`https://a.test/x_y?z=*`\", see `WWW.b.test`. \\[c\\](`http://c.test`) `ann@d.test`"},
		{Markdown("1. x"), `1\. x`},
		{Code("a`b"), "`` a`b ``"},
		{Cell("a|b"), `a\|b`},
		{Block("text", "```\nx\n"), "````text\n```\nx\n````"},
		{Duration(840) + Duration(1250) + Duration(59_990), "840ms1.2s1m0s"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
