package evidence

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
)

// content masks an attachment: text, the values of JSON, and such files inside a zip, as a trace is.
// Other formats come back as they are.
func (r *Redactor) content(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return r.archive(data)
	}
	return r.plainContent(data), nil
}

func (r *Redactor) plainContent(data []byte) []byte {
	if !strings.HasPrefix(http.DetectContentType(bytes.ReplaceAll(data[:min(len(data), 512)], []byte("\x1b"), nil)), "text/") {
		return data
	}
	if masked, ok := r.jsonContent(data); ok {
		return masked
	}
	return []byte(r.Mask(string(data)))
}

// jsonContent masks the values in one JSON document or a stream of them, and leaves every other byte alone.
func (r *Redactor) jsonContent(data []byte) (masked []byte, ok bool) {
	if start := bytes.TrimSpace(data); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var key, name string // the latest key, and the value of the latest "name", as HAR writes headers
	for done := 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return append(masked, data[done:]...), errors.Is(err, io.EOF)
		}
		piece := data[done:decoder.InputOffset()]
		done += len(piece)
		value, isText := token.(string)
		if number, isNumber := token.(json.Number); isNumber {
			value = number.String()
		}
		hidden := r.mask(value, isText || len(value) >= 4)
		switch {
		case bytes.HasPrefix(bytes.TrimLeft(data[done:], " \t\r\n"), []byte(":")):
			key, hidden = value, r.mask(value, false)
		case !isText:
			if token == json.Delim('}') {
				name = ""
			}
		case key == "name":
			name = value
		case secretHeader.MatchString(key), key == "value" && (secretHeader.MatchString(name) || inCookie(data[done:])):
			hidden = Masked
		}
		if hidden != value {
			quoted, _ := json.Marshal(hidden)
			separators := len(piece) - len(bytes.TrimLeft(piece, " \t\r\n,:"))
			piece = append(piece[:separators:separators], quoted...)
		}
		masked = append(masked, piece...)
	}
}

// inCookie reports whether the rest of an object reads like a cookie of a storage state or a HAR file.
func inCookie(rest []byte) bool {
	object, _, _ := bytes.Cut(rest[:min(len(rest), 512)], []byte("}"))
	return bytes.Contains(object, []byte(`"httpOnly"`)) || bytes.Contains(object, []byte(`"domain"`))
}

var errArchiveTooLarge = errors.New("it unpacks to too much to be searched for secrets")

func (r *Redactor) archive(data []byte) ([]byte, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return data, nil //nolint:nilerr // not a zip after all, so a binary file like any other
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	budget, touched := uint64(4*maxAttachment), false
	for _, file := range reader.File {
		if file.UncompressedSize64 > min(budget, maxAttachment) {
			return nil, errArchiveTooLarge
		}
		budget -= file.UncompressedSize64
		entry := unpack(file)
		if masked := r.plainContent(entry); bytes.Equal(masked, entry) {
			err = writer.Copy(file)
		} else {
			touched, err = true, pack(writer, file, masked)
		}
		if err != nil {
			return nil, err
		}
	}
	if !touched {
		return data, nil
	}
	err = writer.Close()
	return out.Bytes(), err
}

// unpack returns nothing for an entry that is encrypted or damaged.
func unpack(file *zip.File) []byte {
	entry, err := file.Open()
	if err != nil {
		return nil
	}
	defer entry.Close()
	data, _ := io.ReadAll(entry)
	return data
}

func pack(writer *zip.Writer, like *zip.File, data []byte) error {
	entry, err := writer.CreateHeader(&zip.FileHeader{Name: like.Name, Method: zip.Deflate, Modified: like.Modified})
	if err == nil {
		_, err = entry.Write(data)
	}
	return err
}
