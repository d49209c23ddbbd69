package chromium

import (
	"context"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"retrial/runner/internal/driver"
)

// cookie is the protocol's cookie. rod's own type cannot carry today's partition key.
type cookie struct {
	driver.Cookie
	Expires   float64    `json:"expires,omitempty"`
	Partition *partition `json:"partitionKey,omitempty"`
}

type partition struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func (s *session) Cookies(ctx context.Context) ([]driver.Cookie, error) {
	var reply struct{ Cookies []cookie }
	if err := s.call(ctx, proto.StorageGetCookies{BrowserContextID: s.id}, &reply); err != nil {
		return nil, err
	}
	cookies := make([]driver.Cookie, len(reply.Cookies))
	for i, c := range reply.Cookies {
		cookies[i] = c.Cookie
		cookies[i].Expires = c.Expires
		if c.Partition != nil {
			cookies[i].PartitionKey = c.Partition.TopLevelSite
		}
	}
	return cookies, nil
}

func (s *session) SetCookies(ctx context.Context, cookies []driver.Cookie) error {
	var params []cookie
	for _, c := range cookies {
		param := cookie{Cookie: c, Expires: max(c.Expires, 0)}
		if c.PartitionKey == "" {
			params = append(params, param)
			continue
		}
		// The stored format does not say which kind of frame set the cookie, so both kinds get it.
		for _, crossSite := range []bool{true, false} {
			param.Partition = &partition{c.PartitionKey, crossSite}
			_ = s.setCookies(ctx, []cookie{param}) // the browser refuses the kind that cannot be
		}
	}
	return s.setCookies(ctx, params)
}

func (s *session) setCookies(ctx context.Context, cookies []cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	return s.call(ctx, command{"Storage.setCookies", map[string]any{"browserContextId": s.id, "cookies": cookies}}, nil)
}

func (s *session) State(ctx context.Context) (driver.State, error) {
	cookies, err := s.Cookies(ctx)
	if err != nil {
		return driver.State{}, err
	}
	state := driver.State{Cookies: cookies}
	s.mu.Lock()
	origins := slices.Sorted(maps.Keys(s.origins))
	s.mu.Unlock()
	err = s.visit(ctx, origins, func(i int, t *target, storage *proto.DOMStorageStorageID) error {
		var reply proto.DOMStorageGetDOMStorageItemsResult
		if err := t.call(ctx, proto.DOMStorageGetDOMStorageItems{StorageID: storage}, &reply); err != nil {
			return err
		}
		o := driver.Origin{Origin: origins[i]}
		for _, entry := range reply.Entries {
			o.LocalStorage = append(o.LocalStorage, driver.Item{Name: entry[0], Value: entry[1]})
		}
		if len(o.LocalStorage) > 0 {
			state.Origins = append(state.Origins, o)
		}
		return nil
	})
	if err != nil {
		return state, err
	}
	err = state.AddSessionStorage(ctx, s.Pages())
	return state, err
}

func (p *page) restoreSessionStorage(ctx context.Context) error {
	s, t := p.session, p.target
	s.restoring.Store(true)
	t.send(t.interception()...)
	err := s.options.State.RestoreSessionStorage(ctx, p)
	s.restoring.Store(false)
	t.send(proto.PageResetNavigationHistory{}, proto.FetchDisable{})
	t.send(t.interception()...)
	return err
}

func (s *session) restore(ctx context.Context, state driver.State) error {
	if err := s.SetCookies(ctx, state.Cookies); err != nil {
		return err
	}
	var origins []string
	for _, o := range state.Origins {
		origins = append(origins, o.Origin)
	}
	return s.visit(ctx, origins, func(i int, t *target, storage *proto.DOMStorageStorageID) error {
		for _, item := range state.Origins[i].LocalStorage {
			set := proto.DOMStorageSetDOMStorageItem{StorageID: storage, Key: item.Name, Value: item.Value}
			if err := t.call(ctx, set, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// visit shows an empty document of each origin in a scratch page, since only a document can reach its origin's
// storage. No request leaves the browser.
func (s *session) visit(ctx context.Context, origins []string, do func(int, *target, *proto.DOMStorageStorageID) error) error {
	if len(origins) == 0 {
		return nil
	}
	s.update(func() { s.wantsOwn = true })
	p, err := s.newPage(ctx)
	if err != nil {
		return err
	}
	defer p.Close(ctx)
	p.target.send(proto.NetworkSetBypassServiceWorker{Bypass: true})
	for i, o := range origins {
		if err := p.Goto(ctx, o+"/"); err != nil {
			return err
		}
		if err := do(i, p.target, &proto.DOMStorageStorageID{SecurityOrigin: o, IsLocalStorage: true}); err != nil {
			return err
		}
	}
	return nil
}
