package rundir_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

func TestAScratchDirectoryHoldsTheDeckAndIsGoneAfterAnyOutcome(t *testing.T) {
	for _, outcome := range []error{nil, errors.New("refused")} {
		var used rundir.Dir
		err := rundir.InScratch(&v1.Deck{InputCgyro: "KY=0.3", InputGacode: "# nexp"}, func(dir rundir.Dir) error {
			used = dir
			deck, err := rundir.ReadDeck(string(dir))
			require.NoError(t, err)
			assert.Equal(t, []string{"KY=0.3", "# nexp"}, []string{deck.GetInputCgyro(), deck.GetInputGacode()})
			return outcome
		})
		assert.Equal(t, outcome, err)
		require.NotEmpty(t, used)
		assert.NoDirExists(t, string(used))
	}
}
