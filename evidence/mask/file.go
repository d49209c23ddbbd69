package mask

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
)

// How much a zip may unpack to: each of its files, and all of them together.
const (
	maxArchiveEntry = 50 << 20
	maxArchiveTotal = 200 << 20
)

// File learns the secrets in a file's content, and masks it: text, JSON, and such files inside a zip, as a
// Playwright trace is. Other formats come back as they are.
func (r *Redactor) File(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return r.archive(data)
	}
	return r.plainFile(data), nil
}

func (r *Redactor) plainFile(data []byte) []byte {
	start := bytes.ReplaceAll(data[:min(len(data), 512)], []byte("\x1b"), nil) // colour codes do not make a log binary
	if !strings.HasPrefix(http.DetectContentType(start), "text/") {
		return data
	}
	text := string(data)
	r.Learn(text)
	return []byte(r.document(text))
}

// document is Mask for a text that may be JSON, which then stays valid and keeps its keys.
func (r *Redactor) document(text string) string {
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		var members []span
		for p := range pairsIn(text) {
			if p.isJSONMember && p.isSecret() {
				members = append(members, p.span)
			}
		}
		if masked, isJSON := r.jsonValues(blank(text, members)); isJSON {
			return masked
		}
	}
	return r.Mask(text)
}

// jsonValues masks each string and number of a JSON document, or of a stream of them, and leaves every other byte alone.
func (r *Redactor) jsonValues(text string) (masked string, isJSON bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var out strings.Builder
	encoder := json.NewEncoder(unterminated{&out})
	encoder.SetEscapeHTML(false)
	for done := 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return out.String() + text[done:], errors.Is(err, io.EOF)
		}
		piece := text[done:decoder.InputOffset()]
		done += len(piece)
		value, words := token.(string)
		if number, isNumber := token.(json.Number); isNumber {
			value, words = number.String(), len(number) >= 4 // a shorter number is more likely a count than a PIN
		}
		isKey := strings.HasPrefix(strings.TrimLeft(text[done:], " \t\r\n"), ":")
		if hidden := r.mask(value, words && !isKey); hidden == value {
			out.WriteString(piece)
		} else {
			out.WriteString(piece[:len(piece)-len(strings.TrimLeft(piece, " \t\r\n,:"))])
			_ = encoder.Encode(hidden) // a string always encodes
		}
	}
}

// unterminated drops the newline with which a json.Encoder ends each value.
type unterminated struct{ *strings.Builder }

func (u unterminated) Write(data []byte) (int, error) {
	u.Builder.Write(bytes.TrimSuffix(data, []byte("\n")))
	return len(data), nil
}

var errArchiveTooLarge = errors.New("it unpacks to too much to be searched for secrets")

func (r *Redactor) archive(data []byte) ([]byte, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return data, nil //nolint:nilerr // not a zip after all, so a binary file like any other
	}
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	budget, touched := uint64(maxArchiveTotal), false
	for _, file := range reader.File {
		if file.UncompressedSize64 > min(budget, maxArchiveEntry) {
			return nil, errArchiveTooLarge
		}
		budget -= file.UncompressedSize64
		entry := unpack(file)
		if masked := r.plainFile(entry); bytes.Equal(masked, entry) {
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
