package bridge

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyASignalCutsTheTeardownShort(t *testing.T) {
	for signalAfter, want := range map[time.Duration]time.Duration{0: stopGrace, time.Second: time.Second + stopGrace, time.Hour: teardownLimit} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), signalAfter)
			defer cancel()
			start := time.Now()
			(&run{ctx: ctx}).awaitTeardown(nil)
			equal(t, "wait", time.Since(start), want)
		})
	}
}
