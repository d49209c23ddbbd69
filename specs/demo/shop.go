package demo

import (
	"encoding/json"
	"html/template"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Shop serves the same cart at /cart/ and at one path for each scenario. The nth load of a scenario's page gets its
// nth fault.
type Shop struct {
	routes     *http.ServeMux
	pages      *template.Template
	redesigned atomic.Bool
	changed    chan struct{} // closed once a customer has changed something on the page that greets
	noteChange func()

	mu    sync.Mutex
	loads map[string]int
}

// NewShop returns a shop in its first design, none of whose pages has been loaded.
func NewShop() *Shop {
	s := &Shop{
		routes:  http.NewServeMux(),
		pages:   template.Must(template.ParseFS(files, "site/*.html")),
		loads:   map[string]int{},
		changed: make(chan struct{}),
	}
	s.noteChange = sync.OnceFunc(func() { close(s.changed) })
	s.routes.Handle("GET /{$}", http.RedirectHandler("/cart/", http.StatusFound))
	for _, name := range []string{"/shop.css", "/shop.js", "/greet.js"} {
		s.routes.HandleFunc("GET "+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "site"+name) })
	}
	s.routes.HandleFunc("GET /{scenario}/{$}", s.cartPage)
	s.routes.HandleFunc("GET /{scenario}/thanks", func(w http.ResponseWriter, _ *http.Request) { s.render(w, http.StatusOK, "thanks.html", nil) })
	s.routes.HandleFunc("POST /{scenario}/api/quote", s.quoteAPI)
	s.routes.HandleFunc("GET /{scenario}/cart.js", s.cartScript)
	s.routes.HandleFunc("GET /{scenario}/api/greeting", greet)
	s.routes.HandleFunc("POST /{scenario}/api/analytics", func(http.ResponseWriter, *http.Request) { s.noteChange() })
	return s
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// Redesign ships the shop's second design: Apply gets a new id, and Save for later is dropped.
func (s *Shop) Redesign() { s.redesigned.Store(true) }

// fault returns what is wrong with a scenario's latest load, after counting a new one if there is one.
func (s *Shop) fault(scenario string, newLoad bool) (f fault, exists bool) {
	faults := script(scenario)
	if faults == nil {
		return none, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if newLoad {
		s.loads[scenario]++
	}
	return faults[min(max(s.loads[scenario], 1), len(faults))-1], true
}

func (s *Shop) cartPage(w http.ResponseWriter, r *http.Request) {
	switch f, exists := s.fault(r.PathValue("scenario"), true); {
	case !exists:
		http.NotFound(w, r)
	case f == botChallenge:
		w.Header().Set("Cf-Mitigated", "challenge")
		s.render(w, http.StatusForbidden, "notice.html", []string{"Checking your browser", "We need to know that you are human."})
	case f == gatewayDown:
		s.render(w, http.StatusServiceUnavailable, "notice.html", []string{"Back in a minute", "The shop is being updated."})
	case f == hungPage:
		hang(w, r)
	default:
		s.render(w, http.StatusOK, "cart.html", map[string]any{
			"Products": products, "Quote": firstCart().quote(), "CanRemove": f != noRemove, "Redesigned": s.redesigned.Load(),
			"Greets": r.PathValue("scenario") == "quantity",
		})
	}
}

// usualDelay is how long the greeting takes, which gives the cart's script its usual head start.
const usualDelay = 300 * time.Millisecond

func greet(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(usualDelay)
	_, _ = io.WriteString(w, "Welcome back, Ada")
}

func (s *Shop) cartScript(w http.ResponseWriter, r *http.Request) {
	if f, _ := s.fault(r.PathValue("scenario"), false); f == lateScript {
		select {
		case <-s.changed:
			time.Sleep(usualDelay)
		case <-r.Context().Done():
			return
		}
	}
	http.ServeFileFS(w, r, files, "site/shop.js")
}

func (s *Shop) quoteAPI(w http.ResponseWriter, r *http.Request) {
	var c cart
	body, _ := io.ReadAll(io.LimitReader(r.Body, 1<<16)) // what is cut short does not parse
	if err := json.Unmarshal(body, &c); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	switch f, _ := s.fault(r.PathValue("scenario"), false); f {
	case brokenQuote:
		http.Error(w, "no price list for tier member", http.StatusInternalServerError)
		return
	case hungQuote:
		hang(w, r)
		return
	case staleQuote:
		c = firstCart()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(c.quote()) // fails only when the browser has gone
}

func (s *Shop) render(w http.ResponseWriter, status int, page string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = s.pages.ExecuteTemplate(w, page, data) // fails only when the browser has gone
}

// hang holds a request until the browser gives up.
func hang(w http.ResponseWriter, r *http.Request) {
	select {
	case <-r.Context().Done():
	case <-time.After(2 * time.Minute):
		w.WriteHeader(http.StatusGatewayTimeout)
	}
}
