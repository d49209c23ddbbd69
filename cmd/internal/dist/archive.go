package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"time"
)

// file is one entry of an archive.
type file struct {
	name string // with forward slashes
	data []byte
	mode fs.FileMode
}

const (
	readable   = 0o644
	executable = 0o755
)

// fixedTime is the time of every entry, so that one commit always gives the same checksums.
var fixedTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func writeTarball(out io.Writer, files []file) error {
	compressed := gzip.NewWriter(out)
	w := tar.NewWriter(compressed)
	for _, f := range files {
		if err := w.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: fixedTime}); err != nil {
			return err
		}
		if _, err := w.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), compressed.Close())
}

func writeZip(out io.Writer, files []file) error {
	w := zip.NewWriter(out)
	for _, f := range files {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fixedTime})
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return w.Close()
}
