package converge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
)

func TestOnlyAFailureThatAGridMayCauseLetsAStudyGoOn(t *testing.T) {
	answered := &v1.ScanPoint{State: scan.Converged, Answer: &v1.RunSummary{Eigenvalues: []*v1.ModeAnswer{{GrowthRate: 0.1, Converged: true}}}}
	failed := func(outcome v1.Outcome) *v1.ScanPoint {
		return &v1.ScanPoint{Label: "N_XI=32", State: scan.Failed, Outcome: outcome, Message: "the solver's words"}
	}
	for _, outcome := range []v1.Outcome{v1.Outcome_OUTCOME_NUMERICAL_FAILURE, v1.Outcome_OUTCOME_BAD_INPUT, v1.Outcome_OUTCOME_NO_RESOURCES} {
		answers, err := AnswersOf(&v1.Scan{Points: []*v1.ScanPoint{answered, failed(outcome)}})
		require.NoError(t, err)
		assert.Equal(t, []Answer{{Value: 0.1i}, {Failure: "the solver's words"}}, answers)
	}
	for why, points := range map[string][]*v1.ScanPoint{
		"the deck's own grids give no answer: the solver's words": {failed(v1.Outcome_OUTCOME_NUMERICAL_FAILURE), answered},

		"at N_XI=32: the solver's words": {answered, failed(v1.Outcome_OUTCOME_UNSPECIFIED)},
		"at N_XI=24: stopped":            {answered, {Label: "N_XI=24", State: scan.Stopped, Outcome: v1.Outcome_OUTCOME_STOPPED}},
	} {
		_, err := AnswersOf(&v1.Scan{Points: points})
		require.EqualError(t, err, why)
	}
}
