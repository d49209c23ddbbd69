package healing

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const formatVersion = 1

var (
	errDamaged = errors.New("is damaged or holds a merge conflict; the test's next pass will replace it")
	errNewer   = errors.New("was written by a newer retrial, and is left as it is; upgrade to use it")
)

// versionField is looked for in the text, so that a newer file is known even with a merge conflict in it.
var versionField = regexp.MustCompile(`"version"\s*:\s*(\d+)`)

func decode(text []byte) ([]entry, error) {
	for _, field := range versionField.FindAllSubmatch(text, -1) {
		if version, err := strconv.Atoi(string(field[1])); err != nil || version > formatVersion {
			return nil, errNewer
		}
	}
	var file struct {
		Version int     `json:"version"`
		Targets []entry `json:"targets"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &file)
	incomplete := func(e entry) bool { return e.Key == "" || len(e.On) == 0 || e.Element.Tag == "" }
	if err != nil || file.Version != formatVersion || slices.ContainsFunc(file.Targets, incomplete) {
		return nil, errDamaged
	}
	return file.Targets, nil
}

// encode writes JSON with one element a line, which keeps files short and diffs readable.
func encode(test string, entries []entry) []byte {
	targets := make([]string, len(entries))
	for i, e := range entries {
		fields := []string{
			`"locator": ` + oneLine(e.Locator), `"key": ` + oneLine(e.Key), `"on": ` + oneLine(e.On),
			`"screen": ` + oneLine(e.Screen), `"element": ` + oneLine(e.Element),
		}
		if len(e.Others) > 0 {
			others := make([]string, len(e.Others))
			for j, other := range e.Others {
				others[j] = oneLine(other)
			}
			fields = append(fields, "\"others\": [\n        "+strings.Join(others, ",\n        ")+"\n      ]")
		}
		targets[i] = "    {\n      " + strings.Join(fields, ",\n      ") + "\n    }"
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"test\": %s,\n  \"targets\": [\n%s\n  ]\n}\n",
		formatVersion, oneLine(test), strings.Join(targets, ",\n"))
}

func oneLine(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings, numbers and lists of them cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}
