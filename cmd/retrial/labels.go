package main

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"retrial/evidence"
)

// runLabels are what the user says about a run, for whoever reads its record later.
type runLabels struct {
	build string
	meta  map[string]string
}

func (l *runLabels) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.build, "build", "", "the `name` of the app's build, for the record (default: the CI's build number)")
	cmd.Flags().Var(&checked[map[string]string]{&l.meta, "key=value", "", l.withEntry}, "meta",
		"a fact for the record, such as tester=Ada; repeat it for more")
}

func (l *runLabels) withEntry(text string) (map[string]string, error) {
	key, value, found := strings.Cut(text, "=")
	if key = strings.TrimSpace(key); key == "" || !found {
		return nil, errors.New("write key=value, such as ticket=SHOP-12")
	}
	meta := map[string]string{}
	maps.Copy(meta, l.meta)
	meta[key] = strings.TrimSpace(value)
	return meta, nil
}

func (l *runLabels) apply(run *evidence.Run) {
	run.Build, run.Meta = cmp.Or(l.build, run.Build), l.meta
}
