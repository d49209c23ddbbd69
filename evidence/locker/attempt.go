package locker

import (
	"path"
	"strings"

	"retrial/evidence"
	"retrial/evidence/compare"
)

// attemptView is one column of the test page.
type attemptView struct {
	evidence.Attempt
	Tone, Outcome string
	Key           bool
	Trouble       string // why its timeline could not be read
	Traced        bool
	Grouped       []warningGroup

	Screenshot, Video, Player, RawData string
	Page                               *pageCopy // at the failure
	Aria                               string
	Pictures, Downloads                []link
	Steps                              []stepRow
	Messages                           excerpt[messageRow]
	Requests                           excerpt[requestRow]
	ServerOutput                       excerpt[messageRow]
	Caps                               []string
}

type link struct{ Text, Href string }

// pageCopy is a snapshot whose file is still there.
type pageCopy struct {
	evidence.Snapshot
	Href string
}

func (v *attemptView) pageCopy(f folder, s *evidence.Snapshot) *pageCopy {
	if s == nil || !isPageCopy(s.File) {
		return nil
	}
	if href := f.href(attemptFile(v.Number, s.File)); href != "" {
		return &pageCopy{*s, href}
	}
	return nil
}

// addFiles links the attempt's files that are still there.
func (v *attemptView) addFiles(f folder, t compare.Timeline, limit int) {
	shown := map[string]bool{}
	for _, step := range t.Steps {
		if shown[step.Screenshot] = true; step.Snapshot != nil {
			shown[step.Snapshot.File] = step.Snapshot.File != evidence.FailurePageFile
		}
	}
	for _, heal := range v.Heals {
		shown[heal.Screenshot] = true
	}
	special := map[string]*string{
		"screenshot.png": &v.Screenshot, "video.webm": &v.Video, "video.html": &v.Player, "raw-data.json": &v.RawData,
	}
	for _, name := range v.Files {
		field := special[name]
		if field == nil && (shown[name] || len(v.Pictures)+len(v.Downloads) >= limit) {
			continue
		}
		switch href := f.href(attemptFile(v.Number, name)); {
		case href == "":
		case field != nil:
			*field = href
		case strings.HasPrefix(inertTypes[strings.ToLower(path.Ext(name))], "image/"):
			v.Pictures = append(v.Pictures, link{name, href})
		default:
			v.Downloads = append(v.Downloads, link{name, href})
		}
	}
}
