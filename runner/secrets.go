package runner

import (
	"net/url"

	"retrial/evidence/mask"
	"retrial/specs"
)

// learnSecrets makes known the values of a suite and its settings that are secret by their name or their place.
func learnSecrets(redactor *mask.Redactor, suite specs.Suite, o Options) {
	for name, value := range suite.NamedValues() {
		redactor.AddNamed(name, value)
	}
	for name, value := range o.Config.Headers {
		redactor.AddNamed(name, value)
	}
	for _, server := range o.Config.WebServers {
		for name, value := range server.Env {
			redactor.LearnNamed(name, value)
		}
	}
	for _, address := range []string{o.BaseURL, o.Connect} {
		u, err := url.Parse(address)
		if err != nil {
			continue
		}
		password, _ := u.User.Password()
		redactor.Add(password)
		for name := range u.Query() {
			redactor.AddNamed(name, u.Query().Get(name))
		}
	}
}
