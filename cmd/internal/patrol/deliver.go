package patrol

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"
)

// One delivery waits for a webhook that asks for a pause this often and this long. After that the rounds go on,
// and a later delivery takes over.
const (
	maxPauses    = 3
	longestPause = time.Minute
)

// deliver sends the waiting messages in order. It passes over one that the webhook refuses, and stops at any
// other failure, since the next message would meet that too.
func (p *patrol) deliver(ctx context.Context) {
	m := p.memory
	for pauses := 0; p.webhook != nil && m.refused < len(m.Outbox) && pauses <= maxPauses; {
		pause := time.Until(p.webhook.notBefore)
		if pause > longestPause {
			return
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		err := p.webhook.send(ctx, m.nextMessage())
		answer, _ := errors.AsType[badAnswer](err)
		switch {
		case err == nil:
			m.delivered()
			p.notice("webhook", nil)
			p.notice("refusal", nil)
			p.notice("memory", m.save())
		case ctx.Err() != nil:
			return
		case answer.isPermanent():
			m.refused++
			p.notice("refusal", fmt.Errorf("%w; later messages are still sent", err))
		default:
			p.notice("webhook", fmt.Errorf("%w; its messages are kept, and will be sent later", err))
			if pauses++; !answer.asksForPause {
				return
			}
		}
	}
}

func (p *patrol) undelivered() error {
	if p.webhook == nil || len(p.memory.Outbox) == 0 {
		return nil
	}
	return fmt.Errorf("the webhook is still owed %s, which the next patrol in %s will send",
		english.Plural(len(p.memory.Outbox), "message", ""), p.StateDir)
}
