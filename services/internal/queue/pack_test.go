package queue_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/executor"
	"larmor/services/internal/job"
	"larmor/services/internal/queue"
	"larmor/services/internal/testkit"
)

// packer is a puppet that packs three points together, and has room for two launches.
type packer struct{ *puppet }

func (p packer) Capacity() executor.Capacity {
	return executor.Capacity{Jobs: 2, Poll: p.puppet.Capacity().Poll}
}

func (packer) PackSize(*v1.Allocation) (size, atOnce int) { return 3, 2 }

func (r *rig) scanOf(values string, ranks uint32) (created *v1.Scan, ids []string) {
	created, err := r.CreateScan(r.Context(), "", &v1.CreateScanRequest{
		Deck: testkit.Deck(), Axes: []*v1.ScanAxis{{Key: "KY", ValuesText: values}}, Resources: &v1.Resources{Ranks: ranks},
	})
	require.NoError(r, err)
	for _, point := range created.GetPoints() {
		id, err := job.ParseName(point.GetJob())
		require.NoError(r, err)
		ids = append(ids, id)
	}
	return created, ids
}

func newPackingRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, executor.Machine{}, func(policy *queue.Policy) { policy.MaxRetries = 0 })
	r.restart(func() { r.Executor = packer{r.puppet} })
	return r
}

func TestSmallPointsAreLaunchedInPacksThatCountAsOneJob(t *testing.T) {
	r := newPackingRig(t)
	_, ids := r.scanOf("1:7:7", 1)
	_, large := r.scanOf("1,2", 2)
	assert.Equal(t, ids[:3], r.launched(ids[2]).Pack.Jobs)
	assert.Equal(t, ids[3:6], r.launched(ids[3]).Pack.Jobs)

	r.restart(func() {})
	for _, id := range ids[:3] {
		assert.Equal(t, job.Queued, r.get(ids[6]).GetState())
		r.finish(id, "CONVERGED")
		r.await(id, job.Succeeded)
	}
	assert.Equal(t, ids[6:], r.launched(ids[6]).Pack.Jobs)
	r.finish(ids[6], "CONVERGED")
	assert.Nil(t, r.launched(large[0]).Pack)
	assert.Equal(t, 1, r.starts(ids[4]))
}

func TestThePointsThatALostPackRanGetSolversOfTheirOwnBeforeTheyCanFail(t *testing.T) {
	r := newPackingRig(t)
	_, ids := r.scanOf("1:3:3", 1)
	r.begin(ids[0])
	r.kill(ids[0])
	for _, id := range ids[1:] {
		r.launched(id)
		r.puppet.with(id, func(found *puppetLaunch) { found.status = executor.Status{Phase: executor.Ended, IsPassedOver: true} })
	}
	isSecond := func(launch *puppetLaunch) bool { return launch.Number == 2 }
	assert.False(t, r.launched(ids[0], isSecond).Allocation.GetSharesProcess())
	r.kill(ids[0])
	r.await(ids[0], job.Failed)
	again := r.launched(ids[2], isSecond)
	assert.Equal(t, ids[1:], again.Pack.Jobs)
	assert.Zero(t, r.get(ids[2]).GetRestarts())
}

func TestAScanIsQueuedWholeOrNotAtAll(t *testing.T) {
	r := newRig(t, executor.Machine{Cores: 1}, func(policy *queue.Policy) { policy.MaxQueued = 3 })
	_, err := r.CreateScan(t.Context(), "", &v1.CreateScanRequest{Deck: testkit.Deck(), Axes: []*v1.ScanAxis{{Key: "KY", ValuesText: "1:4:4"}}})
	require.ErrorIs(t, err, queue.ErrFull)
	counts, err := r.Store.CountByState(t.Context())
	require.NoError(t, err)
	assert.Empty(t, counts)

	// A deletion that is cut short goes on by itself, but for the scan's own record.
	created, ids := r.scanOf("1:3:3", 1)
	r.launched(ids[0])
	r.restart(func() { r.puppet.lingers = true })
	ctx, giveUp := context.WithCancel(t.Context())
	go func() {
		r.await(ids[0], job.Deleting)
		giveUp()
	}()
	require.ErrorIs(t, r.DeleteScan(ctx, created.GetId(), true), context.Canceled)
	r.restart(func() { r.puppet.lingers = false })
	require.NoError(t, r.DeleteScan(t.Context(), created.GetId(), false))
	assert.NoDirExists(t, string(r.Directory(ids[1])))
}
