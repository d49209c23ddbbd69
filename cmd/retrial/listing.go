package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"retrial/classify"
	"retrial/cmd/internal/listing"
	"retrial/evidence"
	"retrial/evidence/history"
)

// listingJSON is the --json of a command that lists something. Unlike a run's, it may stand without a file.
type listingJSON struct {
	cmd  *cobra.Command
	path string
	next int // after a bare --json, the index of the argument that follows it; otherwise -1
}

const bareJSON = "FILE"

func (j *listingJSON) addFlag(cmd *cobra.Command) {
	j.cmd, j.next = cmd, -1
	cmd.Flags().VarPF(j, "json", "", "write JSON, to standard output or to a file").NoOptDefVal = bareJSON
}

func (j *listingJSON) String() string { return j.path }
func (j *listingJSON) Type() string   { return "" }

func (j *listingJSON) Set(path string) error {
	if j.path, j.next = path, -1; path == bareJSON {
		j.path, j.next = "-", j.cmd.Flags().NArg()
	}
	return nil
}

// take removes the file of `--json FILE` from the arguments, where the parser has left it.
func (j *listingJSON) take(args []string) []string {
	if j.next < 0 || j.next >= len(args) {
		return args
	}
	j.path = args[j.next]
	return slices.Delete(slices.Clone(args), j.next, j.next+1)
}

// show writes the document, if one was asked for, and the text for people, unless the document has standard output.
func (j *listingJSON) show(a *app, document any, text func(io.Writer)) error {
	data, err := json.Marshal(document)
	var fields map[string]json.RawMessage
	if err = cmp.Or(err, json.Unmarshal(data, &fields)); err != nil {
		return troubleWith(err)
	}
	kind := outputKind{"JSON of this command", hasKey(slices.Collect(maps.Keys(fields))...)}
	if err := kind.checkPath("--json", j.path); err != nil {
		return err
	}
	if j.path != "-" {
		text(a.stdout)
	}
	return troubleWith(a.writeReport(j.path, os.O_TRUNC, evidence.Report{}, func(w io.Writer, _ evidence.Report) error {
		_, err := fmt.Fprintf(w, "%s\n", data)
		return err
	}))
}

// versioned begins every JSON document.
type versioned struct {
	SchemaVersion int `json:"schema_version"`
}

var currentVersion = versioned{evidence.SchemaVersion}

// troubleWith gives an error the exit code of the environment, since the command line was sound.
func troubleWith(err error) error {
	if err == nil {
		return nil
	}
	return exitError{classify.ExitEnvironment, err}
}

// fromHistory is history.Ask with the exit code of the environment.
func fromHistory[T any](stateDir string, query func(*history.DB) (T, error)) (T, error) {
	answer, err := history.Ask(stateDir, query)
	return answer, troubleWith(err)
}

func printNoHistory(w io.Writer, stateDir string) {
	fmt.Fprintf(w, "There is no history in %s yet. Run some tests, or bring in past results with `retrial history import`.\n",
		listing.Line(stateDir))
}
