package store_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/store"
)

func open(t testing.TB, folder string) *store.Store {
	t.Helper()
	opened, err := store.Open(t.Context(), folder)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, opened.Close()) })
	return opened
}

func insert(t testing.TB, jobs *store.Store, added *v1.Job) *job.Record {
	t.Helper()
	if added.GetCreateTime() == nil {
		added.CreateTime = timestamppb.Now()
	}
	record := &job.Record{Job: added}
	require.NoError(t, jobs.Insert(t.Context(), record, store.Request{}))
	return record
}

func execute(t *testing.T, folder, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(folder, store.FileName))
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), statements)
	require.NoError(t, err)
	require.NoError(t, db.Close())
}

func ids(jobs []*v1.Job) (all []string) {
	for _, listed := range jobs {
		all = append(all, listed.GetId())
	}
	return all
}

func TestARecordComesBackWholeFromAFolderOfAnyName(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my data?mode=ro#100%")
	record := insert(t, open(t, folder), &v1.Job{Id: "a", State: job.Queued}).Clone()
	record.State, record.Progress = job.Running, &v1.Progress{Step: 7}
	record.Order, record.NotBefore, record.Failures, record.EventsOffset = 3, time.UnixMicro(12345), 2, 1<<40
	record.Launch = job.Launch{Number: 4, Until: 0.1, GPUs: []string{"GPU-1"}, Attempt: 5, HasStarted: true, Outcome: v1.Outcome_OUTCOME_STABLE, Message: "m"}
	require.NoError(t, open(t, folder).Update(t.Context(), record))

	found, err := open(t, folder).Get(t.Context(), "a")
	require.NoError(t, err)
	assert.True(t, proto.Equal(record.Job, found.Job))
	found.Job = record.Job
	assert.Equal(t, record, found)
	assert.FileExists(t, filepath.Join(folder, store.FileName))
}

const scanID = "scan-abcdefghij"

func scanOf(jobIDs ...string) store.Batch {
	batch := store.Batch{Scan: &store.ScanRecord{Scan: &v1.Scan{Id: scanID}, Jobs: map[string]string{"KY=1": jobIDs[0]}, Deck: &v1.Deck{InputCgyro: "Q=2"}}}
	for _, id := range jobIDs {
		batch.Added = append(batch.Added, &job.Record{Job: &v1.Job{Id: id, State: job.Queued, Scan: "scans/" + scanID}})
	}
	return batch
}

func TestAScanIsStoredWithAllItsJobsOrNone(t *testing.T) {
	jobs := open(t, t.TempDir())
	insert(t, jobs, &v1.Job{Id: "taken"})
	require.ErrorContains(t, jobs.Apply(t.Context(), scanOf("a", "taken")), "job taken")
	_, err := jobs.GetScan(t.Context(), scanID)
	require.ErrorIs(t, err, store.ErrNotFound)

	require.NoError(t, jobs.Apply(t.Context(), scanOf("a", "b")))
	record, err := jobs.GetScan(t.Context(), scanID)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"KY=1": "a"}, record.Jobs)
	points, err := jobs.ScanJobs(t.Context(), scanID)
	require.NoError(t, err)
	assert.Len(t, points, 2)
	total, running, err := jobs.CountScans(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int{1, 1}, []int{total, running})
}

func TestADatabaseOfAnotherVersionIsRefusedAndKept(t *testing.T) {
	for version, complaint := range map[int]string{
		1: "has version 1, from before Larmor's first release",
		3: "has version 3, from before Larmor's first release",
		5: "a newer Larmor wrote version 5",
	} {
		folder := t.TempDir()
		jobs, err := store.Open(t.Context(), folder)
		require.NoError(t, err)
		insert(t, jobs, &v1.Job{Id: "a"})
		require.NoError(t, jobs.Close())
		execute(t, folder, fmt.Sprintf(`DELETE FROM goose_db_version WHERE version_id >= %d;
			INSERT INTO goose_db_version (version_id, is_applied) VALUES (%[1]d, 1)`, version))
		before, err := os.ReadFile(filepath.Join(folder, store.FileName))
		require.NoError(t, err)

		_, err = store.Open(t.Context(), folder)
		require.ErrorContains(t, err, complaint)
		after, err := os.ReadFile(filepath.Join(folder, store.FileName))
		require.NoError(t, err)
		assert.Equal(t, before, after)
	}
}

func TestAFileThatIsNoDatabaseIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), store.FileName)
	const text = "something else that happens to have this name"
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	_, err := store.Open(t.Context(), filepath.Dir(path))
	require.ErrorContains(t, err, "not a database")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, text, string(kept))
}

func TestPagesDoNotShiftAsJobsComeAndGo(t *testing.T) {
	jobs := open(t, t.TempDir())
	for i := range 7 {
		insert(t, jobs, &v1.Job{Id: fmt.Sprint("j", i)})
	}
	first, err := jobs.List(t.Context(), store.Query{Size: 3})
	require.NoError(t, err)
	assert.Equal(t, []string{"j6", "j5", "j4"}, ids(first.Jobs))
	assert.EqualValues(t, 7, first.Total)

	insert(t, jobs, &v1.Job{Id: "new"})
	require.NoError(t, jobs.Delete(t.Context(), "j4"))
	last, err := jobs.List(t.Context(), store.Query{Size: 3, Before: first.Next, Skip: 1})
	require.NoError(t, err)
	assert.Equal(t, []string{"j2", "j1", "j0"}, ids(last.Jobs))
	assert.Zero(t, last.Next)
	assert.EqualValues(t, 7, last.Total)
}

func TestASubscriberThatLagsGetsTheLatestOfEachJob(t *testing.T) {
	jobs := open(t, t.TempDir())
	all, one := jobs.Subscribe(store.AllJobs), jobs.Subscribe("a")
	defer all.Close()
	record := insert(t, jobs, &v1.Job{Id: "a"})
	insert(t, jobs, &v1.Job{Id: "b"})
	for range 3 {
		record = record.Clone()
		record.Restarts++
		require.NoError(t, jobs.Update(t.Context(), record))
	}
	require.NoError(t, jobs.Delete(t.Context(), "b"))

	<-all.Ready()
	assert.Equal(t, map[string]*v1.Job{"a": record.Job, "b": nil}, all.Take())
	assert.Equal(t, map[string]*v1.Job{"a": record.Job}, one.Take())
	one.Close()
	require.NoError(t, jobs.Delete(t.Context(), "a"))
	assert.Empty(t, one.Take())
	assert.ErrorIs(t, jobs.Update(t.Context(), record), store.ErrNotFound)
}
