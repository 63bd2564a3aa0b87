package keeper_test

import "testing"

func TestEveryChangeSurvivesAStopOrAFailureAtEveryStep(t *testing.T) {
	t.Parallel()
	for name, kind := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inMemory(t)
			s := newSweep(t, kind)
			s.stopEverywhere()
			s.failEverywhere()
			t.Logf("%d steps, %d stops, %d failures, %d recoveries", len(s.steps), s.stops, s.failures, len(s.recovered))
		})
	}
}
