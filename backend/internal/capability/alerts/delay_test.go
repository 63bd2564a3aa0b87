package alerts

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// BenchmarkDelay measures from the time that DSH gives an event to the alert. The baseline is the same event
// reaching DSH's own page.
func BenchmarkDelay(b *testing.B) {
	for _, source := range []string{FromLog, FromBridge} {
		b.Run(source, func(b *testing.B) {
			s := newStage(b)
			k := startKeeper(b, s.home, usualTiming)
			if source == FromBridge {
				require.NoError(b, bridge.Install(layout.Home{Dir: s.home}))
				s.connect(b, k)
			}
			delays := map[string][]float64{}
			for b.Loop() {
				s.timeOneConversation(k, delays)
			}
			b.ReportMetric(0, "ns/op")
			for name, milliseconds := range delays {
				slices.Sort(milliseconds)
				b.ReportMetric(milliseconds[len(milliseconds)/2], name+"-median-ms")
				b.ReportMetric(slices.Max(milliseconds), name+"-worst-ms")
			}
		})
	}
}

// timeOneConversation has a new conversation raise every kind of alert.
func (s *stage) timeOneConversation(k *keeper, delays map[string][]float64) {
	id := s.begin("Time it", dshtest.Approval("true"), dshtest.Question("Which one?", "This"))
	measure := func(kind, eventType string) {
		alert := k.next()
		require.Equal(k.t, kind, alert.Kind)
		frame := s.page.Take(id, eventType)
		for name, arrived := range map[string]time.Time{kind: alert.at, "baseline": frame.Arrived} {
			delays[name] = append(delays[name], arrived.Sub(time.UnixMilli(frame.Payload.Event.Time)).Seconds()*1000)
		}
	}
	answer := func(how func(id string)) {
		how(id)
		k.expect(Resolved, id)
	}

	measure(Approval, "approval/asked")
	s.page.Take(id, "tool/call")
	answer(s.page.Reject)
	measure(Question, "tool/call")
	answer(s.page.Answer)
	measure(Finished, "turn/end")

	s.EnterPlanMode(id)
	s.Model().Next(dshtest.PlanReview("A plan"), dshtest.Failure("out of tea"))
	s.Prompt(id, "Plan it")
	measure(PlanReview, "tool/call")
	answer(s.page.Answer)
	measure(Error, "turn/end")
}
