package locker

import (
	"maps"
	"net/url"
	"strconv"
)

// pager is the place of one page in a long list.
type pager struct {
	First, Last, Total int // First counts from 1
	Previous, Next     string
}

// newPager reads the query's page number, and keeps it within the list.
func newPager(query url.Values, size, total int) pager {
	pages := max(1, (total+size-1)/size)
	page, _ := strconv.Atoi(query.Get("page"))
	page = min(max(page, 1), pages)
	p := pager{First: (page-1)*size + 1, Last: min(page*size, total), Total: total}
	if page > 1 {
		p.Previous = with(query, "page", strconv.Itoa(page-1))
	}
	if page < pages {
		p.Next = with(query, "page", strconv.Itoa(page+1))
	}
	return p
}

func pageOf[T any](items []T, p pager) []T { return items[p.First-1 : p.Last] }

// with links to the same page with one parameter changed, or removed when value is empty. Any other change than
// of the page number goes back to the first page.
func with(query url.Values, name, value string) string {
	changed := url.Values{}
	maps.Copy(changed, query)
	changed.Del("page")
	changed.Set(name, value)
	maps.DeleteFunc(changed, func(name string, _ []string) bool { return changed.Get(name) == "" })
	return "?" + changed.Encode()
}
