package attempt

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"retrial/evidence"
	"retrial/evidence/mask"
	"retrial/runner/internal/driver"
)

func post(id string) driver.Event {
	return driver.RequestStarted{ID: id, Page: "p", Method: "POST", URL: "http://shop/api/" + id, Type: "fetch"}
}

func reply(id, text string) driver.Event {
	return driver.BodyRead{ID: id, Reply: true, Data: []byte(text)}
}

func recorded(settings Settings, events ...driver.Event) evidence.RawData {
	r := New(settings)
	for _, event := range events {
		r.Event(event)
	}
	return r.Capture().Raw
}

func TestAReplyHasItsBodyOrSaysWhyNot(t *testing.T) {
	ended := driver.RequestEnded{ID: "1"}
	for want, events := range map[string][]driver.Event{
		"too long":                          {answer("1", 422), ended, reply("1", "too long")},
		"never ended":                       {answer("1", 500), reply("1", "never ended")},
		"(nil)":                             {answer("1", 200), ended, reply("1", "")},
		"it is not text":                    {answer("1", 200), ended, reply("1", "\x00\xff")},
		"it is a stream, or audio or video": {answer("1", 200, "content-type", "text/event-stream"), ended},
		"it was cut off":                    {answer("1", 200), driver.RequestEnded{ID: "1", Error: "net::ERR_CONNECTION_RESET"}},
		"it could not be read":              {answer("1", 200), ended, driver.BodyRead{ID: "1", Reply: true, Failed: true}},
		"it had not been seen to end":       {answer("1", 200)},
		"it has 9.0 MiB, and no body above 2.0 MiB is read": {answer("1", 200, "content-length", "9437184"), ended},
	} {
		q := recorded(Settings{}, append([]driver.Event{post("1"), driver.BodyRead{ID: "1", Data: []byte("sent")}}, events...)...).Requests[0]
		got := "(nil)"
		if q.ResponseBody != nil {
			got = q.ResponseBody.Text + q.ResponseBody.Note
		}
		if got != want || q.RequestBody.Text != "sent" {
			t.Errorf("got %q after %+v, want %q", got, q.RequestBody, want)
		}
	}
}

func TestTheLatestBodiesStayWhenThereAreTooMany(t *testing.T) {
	var events []driver.Event
	const count = maxBodyBytes/evidence.MaxBodyText + 5
	for i := range count {
		id := fmt.Sprint(i)
		events = append(events, post(id), answer(id, 200), driver.RequestEnded{ID: id}, reply(id, strings.Repeat("é", evidence.MaxBodyText+i)))
	}
	raw := recorded(Settings{}, events...)
	first, last := raw.Requests[0].ResponseBody, raw.Requests[count-1].ResponseBody
	if first.Text != "" || !first.Known() || first.Size != 2*evidence.MaxBodyText || first.SHA256 == last.SHA256 {
		t.Errorf("the first is %+v", first)
	}
	if !strings.HasSuffix(last.Text, "é…") || len(last.Text) > evidence.MaxBodyText || !strings.Contains(last.Note, "first 64 KiB") {
		t.Errorf("the last has %d bytes and the note %q", len(last.Text), last.Note)
	}
	if len(raw.Caps) != 1 || !strings.Contains(raw.Caps[0], "8.0 MiB") {
		t.Errorf("the caps are %q", raw.Caps)
	}
}

func TestFramesGoToTheirSocket(t *testing.T) {
	events := []driver.Event{driver.RequestStarted{ID: "s", Page: "p", Type: "websocket"}, answer("s", 101), post("1")}
	for i := range maxFrames + 1 {
		events = append(events, driver.SocketFrame{ID: "s", Sent: i == 0, Data: fmt.Append(nil, i)})
	}
	raw := recorded(Settings{}, events...)
	frames := raw.Requests[0].Frames
	if len(frames) != maxFrames || !frames[0].Sent || frames[1].Sent || frames[maxFrames-1].Text != fmt.Sprint(maxFrames) || len(raw.Caps) != 1 {
		t.Errorf("%d frames, with the caps %q", len(frames), raw.Caps)
	}
}

func TestSecretsAreLearntAsTheyPass(t *testing.T) {
	redactor := &mask.Redactor{}
	recorded(Settings{Redactor: redactor},
		driver.RequestStarted{ID: "1", Method: "POST", URL: "/in?api_key=url4711a", Type: "xhr", Headers: map[string]string{"x-session-id": "head4711a"}},
		driver.BodyRead{ID: "1", Data: []byte("user=ann&password=swordfish")}, driver.CookiesSeen{Header: "sid=cookie4711"},
		answer("1", 200, "x-auth-token", "answer4711"), reply("1", `{"token":"reply4711","order":"order4711"}`),
		driver.SocketFrame{ID: "s", Sent: true, Data: []byte(`{"auth":"frame4711"}`)})
	got := redactor.Mask("url4711a head4711a swordfish cookie4711 answer4711 reply4711 frame4711 ann order4711")
	if got != "*** *** *** *** *** *** *** ann order4711" {
		t.Error(got)
	}
}

func TestAnAttemptHasTheServersOutputOfItsOwnTime(t *testing.T) {
	servers := &Servers{}
	api, web := servers.Output.Writer("npm run api"), servers.Output.Writer("vite")
	write := func(w io.Writer, text string) { _, _ = io.WriteString(w, text) }
	write(api, "listening\n")
	servers.Output.lines[0].at = servers.Output.lines[0].at.Add(-1) // a coarse clock could give the attempt the same time
	r := New(Settings{Servers: servers})
	write(api, "Range")
	write(web, "reloaded\r\n\n")
	write(api, "Error\n  at save")
	var got []string
	for _, m := range r.Capture().Raw.ServerOutput {
		got = append(got, m.Source+": "+m.Text)
	}
	if want := "npm run api: RangeError|vite: reloaded|npm run api:   at save"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}
