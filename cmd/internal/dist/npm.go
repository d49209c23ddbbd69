package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
)

//go:embed npm/launcher.cjs
var launcher []byte

var (
	// nodeNames has the systems and processors that Node names otherwise than Go does.
	nodeNames       = strings.NewReplacer("windows", "win32", "amd64", "x64")
	semanticVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	notInPrerelease = regexp.MustCompile(`[^0-9A-Za-z-]`)
)

// npmVersion makes what `git describe` said a version for npm. A commit with no tag before it is a prerelease of 0.0.0.
func npmVersion(version string) string {
	if number := strings.TrimPrefix(version, "v"); semanticVersion.MatchString(number) {
		return number
	}
	return "0.0.0-g" + notInPrerelease.ReplaceAllString(version, "-")
}

func (p platform) npmName() string { return nodeNames.Replace("retrial-" + p.system + "-" + p.arch) }

func (r *release) tarballName(name string) string {
	return fmt.Sprintf("%s-%s.tgz", name, npmVersion(r.version))
}

// packProgram writes the package that holds one platform's program. npm installs it only where it can run.
func (r *release) packProgram(p platform, program file) error {
	program.name = "bin/" + program.name
	return r.pack(p.npmName(), map[string]any{
		"description": fmt.Sprintf("retrial's program for %s on %s", p.system, p.arch),
		"os":          []string{nodeNames.Replace(p.system)}, "cpu": []string{nodeNames.Replace(p.arch)},
		"preferUnplugged": true, // Yarn would leave it in a zip, from which nothing can be run
	}, []file{program})
}

// packLauncher writes the package that users install. Unless it is for a registry, it names the others by their
// files, so that npm takes them from beside it and never asks a registry, where anyone could hold those names.
func (r *release) packLauncher(platforms []platform, manual []file) error {
	programs := map[string]string{}
	for _, p := range platforms {
		if programs[p.npmName()] = "file:" + r.tarballName(p.npmName()); r.forRegistry {
			programs[p.npmName()] = npmVersion(r.version)
		}
	}
	return r.pack("retrial", map[string]any{
		"description":          "A browser test runner that answers, for every test: is this flaky, or a real bug?",
		"bin":                  map[string]string{"retrial": "launcher.cjs"},
		"engines":              map[string]string{"node": ">=18"},
		"optionalDependencies": programs,
	}, append([]file{{"launcher.cjs", launcher, executable}}, manual...))
}

func (r *release) pack(name string, fields map[string]any, files []file) error {
	manifest := map[string]any{"name": name, "version": npmVersion(r.version)}
	maps.Copy(manifest, fields)
	data, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	files = append([]file{{"package.json", append(data, '\n'), readable}}, files...)
	for i := range files {
		files[i].name = "package/" + files[i].name
	}
	return r.write(r.tarballName(name), writeTarball, files)
}
