package specs

import (
	"fmt"
	"strings"
	"testing"
)

func valueOfV(file string) string { return parseDotEnv(newSource(".env", []byte(file))).values["V"] }

// The right values are those of dotenv 18 for Node.
func TestDotEnvGivesNodesValues(t *testing.T) {
	for file, want := range map[string]string{
		`V="CORP\ada"`: `CORP\ada`, `V="a\b\t\\"`: `a\b\t\\`, `V=C:\new`: `C:\new`, `V="a\nb"`: "a\nb", `V='a\nb'`: `a\nb`,
		`V="say \"hi\""`: `say \"hi\"`, `V=pa$SWORD`: `pa$SWORD`, `V="pa$$word"`: `pa$$word`, `V= # c`: ``, `V=a#b`: `a`,
		`V="a#b" # c`: `a#b`, "V=`a\"b'c`": `a"b'c`, `V="open`: `"open`, `V="a" b`: `"a" b`, `V=  a  b  `: `a  b`,
		`export V = 1`: `1`, `V: yaml`: `yaml`, "MY-KEY=1\nV=1": `1`, "no entry!\nV=1\n!!!": `1`, `V={"a":"b"}`: `{"a":"b"}`,
		"V=\"one\r\ntwo\"": "one\ntwo", "V=\nW=2": ``, "V=1\nV=2": `2`, "A=\"open\nV=1": `1`, `V=${NO_SUCH}`: `${NO_SUCH}`,
	} {
		if got := valueOfV(file); got != want {
			t.Errorf("%q gives %q, want %q", file, got, want)
		}
	}
}

func TestDotEnvFillsInVariables(t *testing.T) {
	t.Setenv("OUTSIDE", "out")
	for file, want := range map[string]string{
		"a=1\nV=${a}/$a": `1/$a`, "A=1\nV='${A}'": `${A}`, `V=${NO_SUCH:-3}`: `3`, "A=1\nV=\"$${A:-3}\"": `$1`, `V=${OUTSIDE}`: `out`,
		"A='${OUTSIDE}'\nV=${A}": `${OUTSIDE}`,
	} {
		if got := valueOfV(file); got != want {
			t.Errorf("%q gives %q, want %q", file, got, want)
		}
	}
}

func TestADotEnvPastTheLimitIsRefusedAtOnce(t *testing.T) {
	for _, file := range []string{"A=hunter2\n" + strings.Repeat("A=${A}${A}\n", 64), "A=" + strings.Repeat("hunter2", 200_000)} {
		inProject(t, map[string]string{".env": file})
		_, err := LoadConfig("")
		if wantError(t, err, "the limit of 1 MiB"); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Error(err)
		}
	}
}

func TestABadValueMattersOnlyWhenItIsNeededAndIsNeverShown(t *testing.T) {
	inProject(t, map[string]string{".env": "no entry\nA=hunter2\nB=hunter2\xe9\n", "a.yaml": "secrets: [A]", "b.yaml": "secrets: [B]",
		"b.spec.yaml": specWith("goto: /${B}")})
	config, err := LoadConfig("a.yaml")
	if value, _ := config.Variable("A"); value != "hunter2" || err != nil {
		t.Errorf("the secret is %q: %v", value, err)
	}
	_, forSecret := LoadConfig("b.yaml")
	_, forSpec := Load(Selection{}, config)
	for _, err := range []error{forSecret, forSpec} {
		if wantError(t, err, "the value of B is not UTF-8"); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Error(err)
		}
	}
}
