package specs

import (
	"errors"
	"fmt"
)

// Refuse returns an error about what is written here, in the form of Load's errors: with the line and the fix.
func (p Position) Refuse(title, fix string) error {
	data, _ := readLimited(p.File, maxFileBytes) // without the file, the line is left out
	return errors.New(problem{Position: p, title: title, fix: fix, line: newSource(p.File, data).line(p.Line)}.String())
}

// Refuse returns an error about a device, locale or time zone. It has the place and the line if this file names it.
func (c Config) Refuse(name, title, fix string) error {
	if at, found := c.written[name]; found {
		return at.Refuse(title, fix)
	}
	return fmt.Errorf("%s: %s", title, fix)
}

// name reads a word that the runner will judge, and remembers its place for Config.Refuse.
func (r *reader) name(v value, c *Config) string {
	name := r.word(v)
	if name != "" {
		if c.written == nil {
			c.written = map[string]Position{}
		}
		c.written[name] = r.src.position(v.Node)
	}
	return name
}
