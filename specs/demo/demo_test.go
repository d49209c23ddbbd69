package demo

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"retrial/specs"
)

func TestEachTestHasAnIntendedVerdict(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, Specs()); err != nil {
		t.Fatal(err)
	}
	suite, err := specs.Load(specs.Selection{Paths: []string{dir}}, specs.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, test := range suite.Tests {
		names = append(names, test.Name)
	}
	if slices.Sort(names); !slices.Equal(names, slices.Sorted(maps.Keys(Intended()))) {
		t.Errorf("the specs have %q, and the verdicts are for %v", names, Intended())
	}
}

// ask sends a request that has already been given up, so that a hung one returns, with no body.
func ask(shop *Shop, path, body string) (int, string) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	reply := httptest.NewRecorder()
	shop.ServeHTTP(reply, httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body)))
	return reply.Code, reply.Body.String()
}

func TestFaultsFollowTheLoadsOfEachPage(t *testing.T) {
	const twoBags = `{"quantities": {"beans": 2, "kettle": 1, "mug": 1}}`
	shop := NewShop()
	for i, c := range []struct {
		path, body string
		status     int
		want       string // empty for no answer
	}{
		{"/quantity/", "", 200, "/greet.js"},
		{"/quantity/cart.js", "", 200, ""},
		{"/cart/", "", 200, "Remove Stoneware mug"},
		{"/cart/api/quote", `{"quantities": {"kettle": 1}, "coupon": "SAVE10", "express": true}`, 200, `"total":"$66.60"`},
		{"/quantity/cart.js", "", 200, ""},
		{"/quantity/", "", 200, "Your cart"},
		{"/quantity/cart.js", "", 200, "reprice"},
		{"/quantity/", "", 200, "Your cart"},
		{"/quantity/api/quote", twoBags, 200, `"total":"$118.00"`},
		{"/remove/api/quote", twoBags, 200, `"total":"$100.00"`},
		{"/express/api/quote", twoBags, 200, ""},
		{"/members/api/quote", twoBags, 500, "no price list"},
		{"/filtered/", "", 403, "Checking your browser"},
		{"/deploying/", "", 503, "Back in a minute"},
		{"/locked/", "", 200, ""},
		{"/cart/thanks", "", 200, "SP-1042"},
		{"/shop.js", "", 200, "reprice"},
		{"/nowhere/", "", 404, "not found"},
	} {
		if status, body := ask(shop, c.path, c.body); status != c.status || !strings.Contains(body, c.want) || c.want == "" && body != "" {
			t.Errorf("request %d, %s: got %d %q, want %d with %q", i, c.path, status, body, c.status, c.want)
		}
	}
}

func TestRedesignRenamesOneButtonAndDropsAnother(t *testing.T) {
	shop := NewShop()
	for _, want := range []bool{true, false} {
		_, page := ask(shop, "/cart/", "")
		if strings.Contains(page, `id="apply"`) != want || strings.Contains(page, "Save for later") != want || !strings.Contains(page, ">Apply<") {
			t.Errorf("first design is %v, and the page is:\n%s", want, page)
		}
		shop.Redesign()
	}
}
