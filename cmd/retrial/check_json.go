package main

import (
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"time"

	"retrial/evidence/mask"
	"retrial/specs"
)

// writeJSON shows what the files mean. It leaves out lines and columns, so that two layouts of one file give the
// same output, and the values of variables.
func (p project) writeJSON(w io.Writer) error {
	config, secrets := withoutSecrets(p.config)
	for name, value := range p.suite.NamedValues() {
		secrets.AddNamed(name, value)
	}
	d := dumper{secrets}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]any{
		"schema_version": 1, "config": d.dump(config), "tests": d.dump(p.suite.Tests), "quarantine": d.dump(p.quarantine),
		"variables": d.dump(slices.Sorted(maps.Keys(p.suite.Variables))),
	})
}

// withoutSecrets masks the settings that usually hold credentials, and collects the secrets that may be elsewhere.
func withoutSecrets(c specs.Config) (specs.Config, *mask.Redactor) {
	secrets := new(mask.Redactor)
	for _, name := range c.Secrets {
		value, _ := c.Variable(name)
		secrets.Add(value)
	}
	for _, address := range []*string{&c.BaseURL, &c.Connect} {
		if u, err := url.Parse(*address); err == nil && (u.User != nil || u.RawQuery != "") {
			*address = u.Scheme + "://" + u.Host + u.Path + " " + mask.Masked
		}
	}
	masked := func(values map[string]string) map[string]string {
		values = maps.Clone(values)
		for name := range values {
			values[name] = mask.Masked
		}
		return values
	}
	c.Headers, c.WebServers = masked(c.Headers), slices.Clone(c.WebServers)
	for i := range c.WebServers {
		c.WebServers[i].Env = masked(c.WebServers[i].Env)
	}
	if c.BasicAuth != nil {
		c.BasicAuth = &specs.BasicAuth{Username: c.BasicAuth.Username, Password: mask.Masked}
	}
	return c, secrets
}

// dumper turns the values of package specs into JSON that reads like the files: lower-case keys, nothing unset.
type dumper struct{ secrets *mask.Redactor }

func (d dumper) dump(value any) any {
	switch value := value.(type) {
	case string:
		return d.secrets.Mask(value)
	case time.Duration:
		return value.String()
	case time.Time:
		return value
	case specs.Body:
		return map[string]string{"contentType": value.ContentType, "text": d.secrets.Mask(string(value.Bytes(nil)))}
	case specs.Text:
		if value.Regex {
			return map[string]string{"regex": d.secrets.Mask(value.Typed), "flags": value.Flags}
		}
		return d.secrets.Mask(value.Typed)
	}
	entries := map[string]any{}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Pointer:
		return d.dump(v.Elem().Interface())
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = d.dump(v.Index(i).Interface())
		}
		return list
	case reflect.Map:
		for key, entry := range v.Seq2() {
			entries[key.String()] = d.dump(entry.Interface())
		}
	case reflect.Struct:
		for name, field := range fieldsOf(value) {
			if !reflect.ValueOf(field).IsZero() {
				entries[name] = d.dump(field)
			}
		}
	default:
		return value
	}
	return entries
}
