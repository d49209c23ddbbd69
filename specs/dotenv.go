package specs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"
)

// dotEnv is a .env file. Other tools read it too, so its mistakes matter only once a variable is missing.
type dotEnv struct {
	values  map[string]string
	problem *problem
}

// Variable returns the value of a variable from the environment, or else from the .env file in Root.
func (c Config) Variable(name string) (string, bool) {
	if text, set := os.LookupEnv(name); set {
		return text, true
	}
	text, set := c.dotEnv().values[name]
	return text, set
}

func (c Config) dotEnv() *dotEnv {
	if c.env != nil {
		return c.env
	}
	path := fromWorkingDir(filepath.Join(c.Root, ".env"))
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return &dotEnv{}
	}
	data, err := readLimited(path, maxFileBytes)
	if err != nil {
		return &dotEnv{problem: &problem{Position: Position{File: path}, title: "this file " + err.Error()}}
	}
	return parseDotEnv(newSource(path, data))
}

func parseDotEnv(s *source) *dotEnv {
	// The library would take the $SWORD of pa$SWORD for a variable, and cut a password short.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "${", "${", "$", string(maskRune('$'))).Replace(s.text)
	values, err := godotenv.Unmarshal(text)
	if err == nil {
		for name, value := range values {
			values[name] = unmaskText(value)
		}
		return &dotEnv{values: values}
	}
	// Neither the library's message nor the line is shown: both hold secrets.
	line := 1
	for ; line < len(s.starts); line++ {
		if _, err := godotenv.Unmarshal(s.line(line) + "\n"); err != nil {
			break
		}
	}
	return &dotEnv{problem: &problem{Position: Position{s.name, line, 1}, title: "this line cannot be read, so no variable comes from this file",
		fix: "write NAME=value, and close each quote"}}
}
