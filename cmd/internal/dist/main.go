// Command dist builds retrial's release archives, its npm packages and their checksums. `make dist` runs it from the
// module's root.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// release is one version's files, as they are written.
type release struct {
	version, out string
	forRegistry  bool
	checksums    bytes.Buffer
}

// platform is a system and a processor, as Go names them.
type platform struct{ system, arch string }

func main() {
	var r release
	flag.StringVar(&r.version, "version", "dev", "what `retrial --version` prints")
	flag.StringVar(&r.out, "out", "dist", "the folder of the archives")
	flag.BoolVar(&r.forRegistry, "for-registry", false, "have the npm packages name each other by version, to publish them")
	list := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "what to build for")
	flag.Parse()
	log.SetFlags(0)
	var platforms []platform
	for name := range strings.FieldsSeq(*list) {
		system, arch, _ := strings.Cut(name, "/")
		platforms = append(platforms, platform{system, arch})
	}
	if err := r.build(platforms); err != nil {
		log.Fatal(err)
	}
}

func (r *release) build(platforms []platform) error {
	manual, err := readManual()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	for _, p := range platforms {
		if err := r.buildFor(p, manual); err != nil {
			return fmt.Errorf("%s/%s: %w", p.system, p.arch, err)
		}
	}
	if err := r.packLauncher(platforms, manual); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), r.checksums.Bytes(), 0o666)
}

// readManual reads the README and the docs.
func readManual() ([]file, error) {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return nil, err
	}
	files := []file{{"README.md", readme, readable}}
	err = fs.WalkDir(os.DirFS("."), "docs", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		files = append(files, file{name, data, readable})
		return err
	})
	return files, err
}

// buildFor writes one platform's archive and its npm package.
func (r *release) buildFor(p platform, manual []file) error {
	name, extension, format := "retrial", ".tar.gz", writeTarball
	if p.system == "windows" {
		name, extension, format = "retrial.exe", ".zip", writeZip
	}
	data, err := r.compile(p)
	if err != nil {
		return err
	}
	program := file{name, data, executable}
	if err := r.write(fmt.Sprintf("retrial_%s_%s_%s%s", r.version, p.system, p.arch, extension), format, append([]file{program}, manual...)); err != nil {
		return err
	}
	return r.packProgram(p, program)
}

func (r *release) compile(p platform) ([]byte, error) {
	dir, err := os.MkdirTemp("", "retrial-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "program")
	compiler := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+r.version, "-o", program, "./cmd/retrial")
	compiler.Env, compiler.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.system, "GOARCH="+p.arch), os.Stderr
	if err := compiler.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

// write writes one archive, and notes its checksum.
func (r *release) write(name string, format func(io.Writer, []file) error, files []file) error {
	var archive bytes.Buffer
	if err := format(&archive, files); err != nil {
		return err
	}
	fmt.Fprintf(&r.checksums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	log.Println(filepath.Join(r.out, name))
	return os.WriteFile(filepath.Join(r.out, name), archive.Bytes(), 0o666)
}
