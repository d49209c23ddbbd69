package trial

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// learnSecrets makes known what is secret before any test has run.
func (s *Session) learnSecrets() {
	for _, secret := range s.settings.Secrets {
		s.redactor.Add(secret)
	}
	s.valued = map[string]bool{}
	for name, value := range s.settings.DeclaredSecrets {
		s.SawVariable(name, value)
	}
	for _, entry := range os.Environ() { // web servers and Playwright's tests get all of it
		name, value, _ := strings.Cut(entry, "=")
		s.SawVariable(name, value)
	}
}

// SawVariable takes a variable as the tests see it. A Playwright suite can have values that retrial has not, from
// its config or its set-up.
func (s *Session) SawVariable(name, value string) {
	if _, declared := s.settings.DeclaredSecrets[name]; !declared {
		s.redactor.LearnNamed(name, value)
		return
	}
	s.redactor.Add(value)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.valued[name] = s.valued[name] || strings.TrimSpace(value) != ""
}

// noticeEmptySecrets says which declared secrets never had a value, since a misspelt name would mask nothing unnoticed.
func (s *Session) noticeEmptySecrets() {
	s.mu.Lock()
	empty := slices.DeleteFunc(slices.Sorted(maps.Keys(s.settings.DeclaredSecrets)), func(name string) bool { return s.valued[name] })
	s.mu.Unlock()
	for _, name := range empty {
		s.Notice(fmt.Sprintf("`secrets` names %s, which has no value, so nothing was masked for it: "+
			"set it in the environment or in .env, or correct the name", name))
	}
}
