package bridge

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindFollowsPnpmLinksFromAWorkspace(t *testing.T) {
	p := &project{t: t, dir: realPath(t.TempDir())}
	store := func(name string) string { return "node_modules/.pnpm/" + filepath.Base(name) + "/node_modules/" }
	link := func(name, from string) {
		path := filepath.Join(p.dir, from, name)
		p.must(os.MkdirAll(filepath.Dir(path), 0o777))
		p.must(os.Symlink(filepath.Join(p.dir, store(name), name), path))
	}
	for _, name := range []string{"@playwright/test", "playwright", "playwright-core"} {
		p.write(store(name)+name+"/package.json", `{"version": "1.60.0"}`)
	}
	p.write("node_modules/playwright/package.json", `{"version": "another package's"}`)
	link("@playwright/test", "apps/web/node_modules")
	link("playwright", store("@playwright/test"))
	link("playwright-core", store("playwright"))

	found, err := find(filepath.Join(p.dir, "apps", "web", "e2e"))
	p.must(err)
	equal(t, "version", found.version, "1.60.0")
	equal(t, "runner", relativeTo(p.dir, found.home), store("playwright")+"playwright")
	equal(t, "core", relativeTo(p.dir, found.core), store("playwright-core")+"playwright-core")

	env := (&exec.Cmd{Env: found.environment(&exec.Cmd{Dir: filepath.Join(p.dir, "apps", "web")})}).Environ()
	paths := func(dirs ...string) string {
		for i, dir := range dirs {
			dirs[i] = filepath.Join(p.dir, dir)
		}
		return strings.Join(dirs, string(os.PathListSeparator))
	}
	contains(t, "programs", env, " PATH="+paths("apps/web/node_modules/.bin", "apps/node_modules/.bin", "node_modules/.bin"))
	contains(t, "modules", env, " NODE_PATH="+paths(store("@playwright/test"), "node_modules/.pnpm/node_modules"))
}

func TestWhatIsPassedThrough(t *testing.T) {
	for _, args := range [][]string{{"install"}, {"test", "--list"}, {"test", "--ui-port=0"}, {"test", "a.spec.ts", "--debug"}} {
		equal(t, args[len(args)-1], Command{Args: args}.Judged(), false)
	}
	equal(t, "a run", Command{Args: []string{"test", "--grep", "list"}}.Judged(), true)
}
