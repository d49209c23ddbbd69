package main

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"retrial/specs"
)

func TestCheckJSONNamesEveryFieldOfTheSpecs(t *testing.T) {
	seen := map[reflect.Type]bool{
		reflect.TypeFor[specs.Text](): true, reflect.TypeFor[specs.Body](): true, reflect.TypeFor[time.Time](): true, // written whole
	}
	var visit func(reflect.Type)
	visit = func(kind reflect.Type) {
		for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, kind.Kind()) {
			kind = kind.Elem()
		}
		if kind.Kind() != reflect.Struct || seen[kind] {
			return
		}
		seen[kind] = true
		var names []string
		for field := range kind.Fields() {
			if field.IsExported() && !slices.Contains([]string{"Position", "EndLine", "Root"}, field.Name) {
				names = append(names, field.Name)
				visit(field.Type)
			}
		}
		printed := fieldsOf(reflect.Zero(kind).Interface())
		if kind == reflect.TypeFor[specs.Test]() {
			delete(printed, "file") // of its Position
		}
		if len(printed) != len(names) {
			t.Errorf("%s has %v, and check_fields.go names %v", kind, names, slices.Sorted(maps.Keys(printed)))
		}
	}
	visit(reflect.TypeFor[specs.Config]())
	visit(reflect.TypeFor[specs.Test]())
	visit(reflect.TypeFor[specs.QuarantineEntry]())
}

func TestCheckJSONIsThatOfVersion1(t *testing.T) {
	w := storedProject(t)
	if got := w.retrial(0, "check", "--json").output(); !strings.HasSuffix(got, w.read("check.json")) { // a note comes first
		t.Errorf("got %s", got)
	}
}
