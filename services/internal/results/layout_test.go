package results

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

func TestTheSolverIsAskedAgainOnlyForANewSetUp(t *testing.T) {
	questions := 0
	counting := NewReader(func(ctx context.Context, dir rundir.Dir) (*v1.RunLayout, error) {
		questions++
		return askSolver(ctx, dir)
	})
	f := newFixture(t, 8)
	index := func() *v1.ResultIndex {
		index, err := counting.Index(t.Context(), f.dir, nil)
		require.NoError(t, err)
		return index
	}
	assert.Equal(t, "D", index().GetSpecies()[0].GetLabel())
	f.write(rundir.TimesFile, f.read(rundir.TimesFile)+"9\n")
	assert.EqualValues(t, 9, index().GetRows().GetCount())
	assert.Equal(t, 1, questions)

	const firstMass = 55
	f.replaceLine(rundir.EquilibriumFile, firstMass, "0.5")
	assert.Equal(t, "H", index().GetSpecies()[0].GetLabel())
	assert.Equal(t, 2, questions)
}

func TestSetUpFilesBehindLinksAreNotRead(t *testing.T) {
	for _, name := range []string{rundir.GridsFile, rundir.EquilibriumFile} {
		f, elsewhere := newFixture(t, 5), newFixture(t, 5)
		link := func() {
			require.NoError(t, os.Remove(f.path(name)))
			require.NoError(t, os.Symlink(elsewhere.path(name), f.path(name)))
		}
		overtaken := NewReader(func(ctx context.Context, dir rundir.Dir) (*v1.RunLayout, error) {
			link()
			return askSolver(ctx, dir)
		})
		_, err := overtaken.Index(t.Context(), f.dir, nil)
		require.ErrorIs(t, err, ErrTrimmed)

		index, err := reader.Index(t.Context(), f.dir, nil)
		require.NoError(t, err)
		assert.Zero(t, proto.Size(index))
	}
}

func TestRunsBeyondTheLimitsAreRefused(t *testing.T) {
	huge := newFixture(t, 1)
	require.NoError(t, os.Truncate(huge.path(rundir.GridsFile), 1<<36))
	for message, f := range map[string]*fixture{
		"out.cgyro.grids is too long": huge,
		"N_TOROIDAL as 4097":          newFixture(t, 1, func(f *fixture) { f.toroidal = maxModes + 1 }),
	} {
		_, err := reader.Index(t.Context(), f.dir, nil)
		require.ErrorIs(t, err, ErrMalformed)
		assert.ErrorContains(t, err, message)
	}
}

func TestAnUnusedNumberOfTheEquilibriumMayBeNaN(t *testing.T) {
	const betaStar = 38
	f := newFixture(t, 1)
	f.replaceLine(rundir.EquilibriumFile, betaStar, "        NaN")
	raw, err := reader.OpenRaw(t.Context(), f.dir)
	require.NoError(t, err)
	assert.NotContains(t, raw.GetValues(), "beta_star")
	assert.InDelta(t, fixtureRho, raw.GetValues()["rho"], 0)
}
