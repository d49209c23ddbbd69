package main

import (
	"encoding/json"
	"io"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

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
	config.Root = ""
	d := dumper{secrets}
	tests := []any{}
	for _, test := range p.suite.Tests {
		fields := d.fields(reflect.ValueOf(test))
		fields["file"] = test.File
		tests = append(tests, fields)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]any{
		"schema_version": 1, "config": d.dump(reflect.ValueOf(config)), "tests": tests,
		"quarantine": d.dump(reflect.ValueOf(p.quarantine)),
		"variables":  d.dump(reflect.ValueOf(slices.Sorted(maps.Keys(p.suite.Variables)))),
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

func (d dumper) dump(v reflect.Value) any {
	switch value := v.Interface().(type) {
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
	switch v.Kind() {
	case reflect.Pointer:
		return d.dump(v.Elem())
	case reflect.Struct:
		return d.fields(v)
	case reflect.Slice:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = d.dump(v.Index(i))
		}
		return list
	case reflect.Map:
		entries := map[string]any{}
		for key, entry := range v.Seq2() {
			entries[key.String()] = d.dump(entry)
		}
		return entries
	}
	return v.Interface()
}

func (d dumper) fields(v reflect.Value) map[string]any {
	fields := map[string]any{}
	for i := range v.NumField() {
		field := v.Type().Field(i)
		if field.IsExported() && !v.Field(i).IsZero() && field.Name != "Position" && field.Name != "EndLine" {
			rest := strings.TrimLeftFunc(field.Name, unicode.IsUpper)
			fields[strings.ToLower(strings.TrimSuffix(field.Name, rest))+rest] = d.dump(v.Field(i))
		}
	}
	return fields
}
