package healing

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var similoPath = flag.String("similo", os.Getenv("SIMILO_PAIRS"), "the path of similo-pairs.jsonl.gz (or set SIMILO_PAIRS)")

// BenchmarkSimilo measures accuracy, not speed. docs/healing.md has the method.
func BenchmarkSimilo(b *testing.B) {
	tuning, heldOut := readSimilo(b)
	for _, half := range []struct {
		name  string
		pairs []pair
	}{{"tuning-sites", tuning}, {"held-out-sites", heldOut}, {"all-sites", slices.Concat(tuning, heldOut)}} {
		b.Run(half.name, func(b *testing.B) {
			var t tally
			for b.Loop() {
				t = measure(&production, half.pairs)
			}
			percent := func(n int) float64 { return 100 * float64(n) / float64(len(half.pairs)) }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(half.pairs)), "pairs")
			b.ReportMetric(percent(t.top), "%top-1")
			b.ReportMetric(percent(t.right), "%healed-right")
			b.ReportMetric(percent(t.wrong), "%healed-wrong")
			b.ReportMetric(percent(t.removed), "%healed-when-removed")
		})
	}
}

// pair is one old element against its site's new page, as it is and with every right answer removed.
type pair struct {
	site             string
	present, removed *search
	right            []bool // by candidate
}

type tally struct{ top, right, wrong, removed int }

func measure(m *model, pairs []pair) tally {
	var t tally
	for _, p := range pairs {
		d := m.choose(p.present)
		right, healed := p.right[d.Closest[0].Index], d.Refusal == ""
		t.top += int(truth(right))
		t.right += int(truth(healed && right))
		t.wrong += int(truth(healed && !right))
		t.removed += int(truth(m.choose(p.removed).Refusal == ""))
	}
	return t
}

type similoElement struct {
	Tag, ID, Name, Classes, Href, Alt, XPath, IDXPath, Text, Neighbor string
	Button                                                            bool
	Rect                                                              [4]int
}

// readSimilo deals the sites, in the file's order, to the tuning half and the held-out half in turn.
func readSimilo(b *testing.B) (tuning, heldOut []pair) {
	if *similoPath == "" {
		b.Skip("this needs data that is not in the project: pass -similo FILE (see docs/healing.md)")
	}
	file, err := os.Open(*similoPath)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	halves := [2][]pair{}
	for n, lines := 0, json.NewDecoder(unzipped); lines.More(); n++ {
		var site similoSite
		if err := lines.Decode(&site); err != nil {
			b.Fatal(err)
		}
		halves[n%2] = append(halves[n%2], site.pairs()...)
	}
	return halves[0], halves[1]
}

type similoSite struct {
	Site       string
	Candidates []similoElement
	Targets    []struct {
		Old     similoElement
		Label   int
		Suspect any
	}
}

func (site similoSite) pairs() []pair {
	var page Page
	for _, c := range site.Candidates {
		page.Candidates = append(page.Candidates, c.element())
	}
	var pairs []pair
	for _, target := range site.Targets {
		if target.Suspect != nil {
			continue
		}
		p := pair{site: site.Site, present: newSearch(Fingerprint{Element: target.Old.element()}, page, Demands{})}
		for _, c := range site.Candidates {
			p.right = append(p.right, c.is(site.Candidates[target.Label]))
		}
		removed := *p.present
		removed.candidates = slices.DeleteFunc(slices.Clone(removed.candidates), func(c *candidate) bool { return p.right[c.Index] })
		p.removed = &removed
		pairs = append(pairs, p)
	}
	return pairs
}

// is accepts the labelled element, a descendant, an ancestor with the same text, and a box that overlaps it by 85%.
func (e similoElement) is(labelled similoElement) bool {
	a, b := e.Rect, labelled.Rect
	common := max(0, min(a[0]+a[2], b[0]+b[2])-max(a[0], b[0])) * max(0, min(a[1]+a[3], b[1]+b[3])-max(a[1], b[1]))
	return e.XPath == labelled.XPath || strings.HasPrefix(e.XPath, labelled.XPath+"/") ||
		strings.HasPrefix(labelled.XPath, e.XPath+"/") && e.Text == labelled.Text ||
		common > 0 && float64(common) >= 0.85*float64(a[2]*a[3]+b[2]*b[3]-common)
}

var (
	footerPath = regexp.MustCompile(`(?i)/footer\[|@id='[^']*footer`)
	partOfPage = regexp.MustCompile(`/(header|nav|aside|main)\[`)
)

// element maps the data's properties onto ours, as the engine would describe the same element.
func (e similoElement) element() Element {
	out := Element{
		Tag: e.Tag, Name: e.Text, ID: e.ID, Field: e.Name, Class: e.Classes, Near: e.Neighbor, Box: e.Rect,
		Path: strings.ReplaceAll(strings.TrimPrefix(e.XPath, "/html[1]/body[1]/"), "[1]", ""),
	}
	if out.Name == "" {
		out.Name = e.Alt
	}
	switch {
	case e.Tag == "a":
		out.Role = "link"
	case e.Button || e.Tag == "button":
		out.Role = "button"
	}
	if address, err := url.Parse(e.Href); err == nil && e.Href != "" {
		out.Href = strings.TrimPrefix(address.Host, "www.") + strings.TrimSuffix(address.Path, "/")
		if address.RawQuery != "" {
			out.Href += "?" + address.RawQuery
		}
		if address.Fragment != "" {
			out.Href += "#" + address.Fragment
		}
	}
	if footerPath.MatchString(e.XPath + e.IDXPath) {
		out.Landmark = "footer"
	} else if part := partOfPage.FindStringSubmatch(e.XPath); part != nil {
		out.Landmark = part[1]
	}
	return out
}
