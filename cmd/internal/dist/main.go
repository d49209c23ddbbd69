// Command dist builds retrial's release archives and their checksums. `make dist` runs it from the module's root.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	version := flag.String("version", "dev", "what `retrial --version` prints")
	out := flag.String("out", "dist", "the folder of the archives")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "what to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*version, *out, strings.Fields(*platforms)); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, archive, err := build(version, system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), sums.Bytes(), 0o666)
}

// build returns one platform's archive: the program, the README and the docs.
func build(version, system, arch string) (name string, archive []byte, err error) {
	dir, err := os.MkdirTemp("", "retrial-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	compile := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", dir, "./cmd/retrial")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	readme, err := os.ReadFile("README.md")
	err = errors.Join(err, compile.Run(), os.WriteFile(filepath.Join(dir, "README.md"), readme, 0o666),
		os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")))
	if err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("retrial_%s_%s_%s", version, system, arch)
	var packed bytes.Buffer
	if system == "windows" {
		w := zip.NewWriter(&packed)
		err = errors.Join(w.AddFS(os.DirFS(dir)), w.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(os.DirFS(dir)), w.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}
