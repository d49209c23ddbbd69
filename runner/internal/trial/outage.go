package trial

// outageTests is how many tests in a row must fail to reach a service before the run gives up on it.
const outageTests = 5

// outage watches for an app that is plainly down. Services are named as in classify.Judgement.
type outage struct {
	answered map[string]bool
	service  string
	streak   int
}

func (o *outage) noteAnswers(services []string) {
	if o.answered == nil {
		o.answered = map[string]bool{}
	}
	for _, service := range services {
		o.answered[service] = true
	}
}

// confirmedBy takes the service that a finished test could not reach, or "", and reports whether that settles it.
func (o *outage) confirmedBy(service string) bool {
	if service != o.service {
		o.service, o.streak = service, 0
	}
	o.streak++
	return service != "" && !o.answered[service] && o.streak >= outageTests
}
