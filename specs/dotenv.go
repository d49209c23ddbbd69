package specs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxDotEnvBytes limits a .env file, and also all of its values once their variables are filled in.
const maxDotEnvBytes = 1 << 20

// dotEnv is a .env file. Other tools read it too, so its mistakes matter only once a variable is missing.
type dotEnv struct {
	values   map[string]string
	problem  *problem
	tooLarge bool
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
	data, err := readLimited(path, maxDotEnvBytes)
	if err != nil {
		return &dotEnv{problem: &problem{Position: Position{File: path}, title: "this file " + err.Error()}, tooLarge: errors.Is(err, errTooLarge)}
	}
	return parseDotEnv(newSource(path, data))
}

// checkDotEnv refuses a file that is past the limit, or whose trouble may have cost a secret the value to mask.
func (s *session) checkDotEnv(c Config) {
	unset := func(name string) bool {
		_, set := c.Variable(name)
		return !set
	}
	if env := c.dotEnv(); env.problem != nil && (env.tooLarge || slices.ContainsFunc(c.Secrets, unset)) {
		s.add(*env.problem)
	}
}

var (
	// dotEnvEntry captures a name and its value, as Node's dotenv reads them: a quoted value may span lines, any other
	// ends at a #, and a line that is no entry is passed over. The dotenv libraries for Go follow Ruby's or a shell's
	// rules instead, so they change a password that holds \ or $, and one stray line costs them the whole file.
	dotEnvEntry = regexp.MustCompile(`(?m)^\s*(?:export\s+)?([\pL\pN_.-]+)(?:\s*=|:\s)` +
		`(` + quotedBy(`"`) + `|` + quotedBy(`'`) + `|` + quotedBy("`") + `|[^#\n]*)\s*(?:#.*)?$`)
	dotEnvReference = regexp.MustCompile(`\$\{[\pL_][\pL\pN_]*(?::-[^{}]*)?\}`)
)

func quotedBy(quote string) string {
	return fmt.Sprintf(`\s*%[1]s(?:\\%[1]s|[^%[1]s])*%[1]s`, quote)
}

// parseDotEnv never quotes the file in a problem, since it holds secrets.
func parseDotEnv(s *source) *dotEnv {
	env, room := &dotEnv{values: map[string]string{}}, maxDotEnvBytes
	fill := func(reference string) string {
		value := env.referredTo(readVariable(reference))
		if room -= len(value); room < 0 {
			return ""
		}
		return value
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.text)
	for _, entry := range dotEnvEntry.FindAllStringSubmatch(text, -1) {
		name, written := entry[1], strings.TrimSpace(entry[2])
		value := unquoteDotEnv(written)
		if !strings.HasPrefix(written, "'") {
			value = dotEnvReference.ReplaceAllStringFunc(value, fill)
		}
		switch {
		case room < 0:
			return &dotEnv{tooLarge: true, problem: &problem{Position: Position{File: s.name},
				title: fmt.Sprintf("at %s, its variables add up to more than the limit of %d MiB", brief(name), maxDotEnvBytes>>20),
				fix:   "put a value in single quotes to keep its ${…} as text"}}
		case !utf8.ValidString(value):
			env.problem = &problem{Position: Position{File: s.name}, title: "the value of " + brief(name) + " is not UTF-8", fix: "save the file as UTF-8"}
		default:
			env.values[name] = value
		}
	}
	return env
}

// unquoteDotEnv knows two escapes, \n and \r, and those only after a double quote.
func unquoteDotEnv(written string) string {
	value := written
	if last := len(written) - 1; last > 0 && written[0] == written[last] && strings.ContainsAny(written[:1], "\"'`") {
		value = written[1:last]
	}
	if strings.HasPrefix(written, `"`) {
		return strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace(value)
	}
	return value
}

// referredTo returns what a ${NAME} in the file stands for: an earlier entry, the environment's variable, its default,
// or else itself.
func (env *dotEnv) referredTo(reference part) string {
	value, set := env.values[reference.name]
	if !set {
		value, set = os.LookupEnv(reference.name)
	}
	if value, set = reference.resolve(value, set); set {
		return value
	}
	return reference.text
}
