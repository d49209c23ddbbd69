package pwdriver

import (
	"cmp"
	"context"
	"errors"

	pw "github.com/mxschmitt/playwright-go"

	"retrial/runner/internal/driver"
)

func (s *session) State(ctx context.Context) (driver.State, error) {
	stored, err := ask(ctx, s, func() (*pw.StorageState, error) { return s.pw.StorageState() })
	if err != nil {
		return driver.State{}, err
	}
	state := driver.State{Cookies: fromCookies(stored.Cookies), Origins: []driver.Origin{}}
	for _, o := range stored.Origins {
		origin := driver.Origin{Origin: o.Origin, LocalStorage: []driver.Item{}}
		for _, item := range o.LocalStorage {
			origin.LocalStorage = append(origin.LocalStorage, driver.Item(item))
		}
		state.Origins = append(state.Origins, origin)
	}
	err = state.AddSessionStorage(ctx, s.Pages())
	return state, err
}

func (p *page) restoreSessionStorage() error {
	s := p.session
	s.restoring.Store(true)
	defer s.restoring.Store(false)
	err := p.pw.Route("**/*", func(route pw.Route) {
		answer(route, &driver.Reply{Headers: map[string]string{"content-type": "text/html"}})
	})
	if err != nil {
		return err
	}
	return errors.Join(s.options.State.RestoreSessionStorage(s.life, p), p.pw.Unroute("**/*"))
}

func (s *session) Cookies(ctx context.Context) ([]driver.Cookie, error) {
	cookies, err := ask(ctx, s, func() ([]pw.Cookie, error) { return s.pw.Cookies() })
	return fromCookies(cookies), err
}

func (s *session) SetCookies(ctx context.Context, cookies []driver.Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	_, err := ask(ctx, s, valueless(func() error { return s.pw.AddCookies(toCookies(cookies)) }))
	return err
}

func toStorageState(state driver.State) *pw.OptionalStorageState {
	stored := &pw.OptionalStorageState{Cookies: toCookies(state.Cookies)}
	for _, o := range state.Origins {
		if len(o.LocalStorage) == 0 {
			continue
		}
		origin := pw.Origin{Origin: o.Origin}
		for _, item := range o.LocalStorage {
			origin.LocalStorage = append(origin.LocalStorage, pw.NameValue(item))
		}
		stored.Origins = append(stored.Origins, origin)
	}
	return stored
}

func toCookies(cookies []driver.Cookie) []pw.OptionalCookie {
	var out []pw.OptionalCookie
	for _, c := range cookies {
		out = append(out, pw.OptionalCookie{
			Name: c.Name, Value: c.Value, Domain: &c.Domain, Path: new(cmp.Or(c.Path, "/")),
			Expires: optional(c.Expires), HttpOnly: &c.HTTPOnly, Secure: &c.Secure,
			SameSite: optional(pw.SameSiteAttribute(c.SameSite)), PartitionKey: optional(c.PartitionKey),
		})
	}
	return out
}

func fromCookies(cookies []pw.Cookie) []driver.Cookie {
	out := []driver.Cookie{}
	for _, c := range cookies {
		cookie := driver.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path,
			Expires: c.Expires, HTTPOnly: c.HttpOnly, Secure: c.Secure,
		}
		if c.SameSite != nil {
			cookie.SameSite = string(*c.SameSite)
		}
		if c.PartitionKey != nil {
			cookie.PartitionKey = *c.PartitionKey
		}
		out = append(out, cookie)
	}
	return out
}
