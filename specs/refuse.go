package specs

import "errors"

// Refuse returns an error about what is written here, in the form of Load's errors: with the line and the fix.
func (p Position) Refuse(title, fix string) error {
	data, _ := readLimited(p.File, maxFileBytes) // without the file, the line is left out
	return errors.New(problem{Position: p, title: title, fix: fix, line: newSource(p.File, data).line(p.Line)}.String())
}
