package locker

import (
	"encoding/json"
	"fmt"
	"slices"

	"retrial/evidence"
)

// diagnosisView is a test's diagnosis, with its two orders of events.
type diagnosisView struct {
	evidence.Diagnosis
	Rows  int
	Links []orderLink
}

// orderLink is a curve from an event in the failing order to the same event in the passing one. Where two cross,
// their order changed. A row is one unit high, and the gap between the lists one unit wide.
type orderLink struct{ Path, Role string }

// diagnosis is nil for a test that has none.
func (f folder) diagnosis() *diagnosisView {
	if f.files == nil {
		return nil
	}
	var v diagnosisView
	if data, err := readFile(f.files, evidence.DiagnosisFile, maxText); err != nil || json.Unmarshal(data, &v.Diagnosis) != nil {
		return nil
	}
	v.Rows = max(len(v.Failing), len(v.Passing))
	for from, o := range v.Failing {
		to := slices.IndexFunc(v.Passing, func(other evidence.Occurrence) bool { return other.Role == o.Role })
		if o.Role != "" && to >= 0 {
			v.Links = append(v.Links, orderLink{fmt.Sprintf("M0 %[1]d.5C.5 %[1]d.5 .5 %[2]d.5 1 %[2]d.5", from, to), o.Role})
		}
	}
	return &v
}
