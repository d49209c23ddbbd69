package driver

import (
	"context"
	_ "embed" // a script
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

//go:embed scripts/session-storage.js
var sessionStorageScript string

// sessionItems adds items to the session storage of a page's document, and returns all of it.
func sessionItems(ctx context.Context, p Page, add []Item) (found Origin, err error) {
	items, _ := json.Marshal(append([]Item{}, add...))
	result, err := p.Evaluate(ctx, fmt.Sprintf("(%s)(%s)", sessionStorageScript, items))
	if err != nil {
		return found, err
	}
	return found, json.Unmarshal(result, &found)
}

// AddSessionStorage completes the state with the session storage of the documents that the pages show. It is for drivers.
func (s *State) AddSessionStorage(ctx context.Context, pages []Page) error {
	for _, p := range slices.Backward(pages) { // so that the oldest tab has the last word
		found, err := sessionItems(ctx, p, nil)
		for errors.Is(err, ErrNavigated) && ctx.Err() == nil {
			found, err = sessionItems(ctx, p, nil)
		}
		if len(found.SessionStorage) == 0 { // a sandboxed page may have none, and a popup may have closed
			continue
		}
		if i := slices.IndexFunc(s.Origins, func(o Origin) bool { return o.Origin == found.Origin }); i >= 0 {
			s.Origins[i].SessionStorage = found.SessionStorage
		} else {
			s.Origins = append(s.Origins, found)
		}
	}
	return ctx.Err()
}

// HasSessionStorage reports whether RestoreSessionStorage has anything to do. The state may be nil.
func (s *State) HasSessionStorage() bool {
	return s != nil && slices.ContainsFunc(s.Origins, func(o Origin) bool { return len(o.SessionStorage) > 0 })
}

// RestoreSessionStorage fills the session storage of a blank tab, which is blank again afterwards. Only a document
// can reach that storage, so the driver that calls it answers the tab's requests with an empty page meanwhile.
func (s *State) RestoreSessionStorage(ctx context.Context, p Page) error {
	for _, o := range s.Origins {
		if len(o.SessionStorage) == 0 {
			continue
		}
		if err := p.Goto(ctx, o.Origin+"/"); err != nil {
			return err
		}
		if _, err := sessionItems(ctx, p, o.SessionStorage); err != nil {
			return err
		}
	}
	return p.Goto(ctx, "about:blank")
}
