package store_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/store"
)

func someJobs(t testing.TB) *store.Store {
	t.Helper()
	jobs := open(t, t.TempDir())
	day := func(number int) *timestamppb.Timestamp {
		return timestamppb.New(time.Date(2026, time.March, number, 12, 0, 0, 0, time.UTC))
	}
	insert(t, jobs, &v1.Job{Id: "k1", DisplayName: "ITG ky=0.3", Owner: "ada", State: job.Succeeded, Scan: "scans/scan-0123456789", CreateTime: day(1)})
	insert(t, jobs, &v1.Job{Id: "k2", DisplayName: "Ω-scan 100%", Owner: "bo", State: job.Running, Nonlinear: true, CreateTime: day(2)})
	insert(t, jobs, &v1.Job{Id: "k3", DisplayName: `x' OR "1"="1`, Owner: "ada", State: job.Queued, CreateTime: day(3)})
	return jobs
}

func TestFilters(t *testing.T) {
	jobs := someJobs(t)
	for filter, want := range map[string]string{
		``:                         "k3 k2 k1",
		`  state=running `:         "k2",
		`state = JOB_STATE_QUEUED`: "k3",
		`state != "Succeeded"`:     "k3 k2",
		`state = RUNNING OR state = QUEUED AND owner = ada`: "k3", // OR binds tighter
		`(owner = "ada") -state = QUEUED`:                   "k1",
		`NOT nonlinear = true`:                              "k3 k1",
		`display_name : "itg"`:                              "k1",
		`display_name : "ω-SCAN"`:                           "k2",
		`display_name = "ITG ky=0.3"`:                       "k1",
		`display_name = "itg ky=0.3"`:                       "",
		`display_name : "%"`:                                "k2",
		`display_name : "_"`:                                "",
		`display_name = "x' OR \"1\"=\"1"`:                  "k3",
		`create_time >= "2026-03-02"`:                       "k3 k2",
		`create_time < "2026-03-02T13:00:00+02:00"`:         "k1",
		`itg`:       "k1",
		`0.3`:       "k1",
		`"ky=0.3"`:  "k1",
		`ada k3`:    "k3",
		`id : "K2"`: "k2",

		`"scan-0123456789"`: "k1",
	} {
		parsed, err := store.ParseFilter(filter)
		require.NoError(t, err, filter)
		page, err := jobs.List(t.Context(), store.Query{Filter: parsed, Size: 10})
		require.NoError(t, err, filter)
		assert.Equal(t, want, strings.Join(ids(page.Jobs), " "), filter)

		for _, query := range []store.Query{{Size: 1}, {Size: 10}, {Size: 1, Skip: 1}, {Size: 1, Skip: 5}, {Size: 1, Before: 3}} {
			query.Filter = parsed
			page, err = jobs.List(t.Context(), query)
			require.NoError(t, err, filter)
			assert.EqualValues(t, len(strings.Fields(want)), page.Total, "%s %+v", filter, query)
		}
	}
}

func TestBadFiltersNameTheirFault(t *testing.T) {
	for filter, want := range map[string]string{
		`colour = red`:            `there is no field "colour"`,
		`state = sleepy`:          `"sleepy" is not a state`,
		`state > RUNNING`:         `state cannot be compared with ">"`,
		`nonlinear = perhaps`:     "neither true nor false",
		`create_time > "Tuesday"`: "is not a time",
		`owner = a.b`:             "double quotes",
		`size(id)`:                `there is no function "size"`,
		`state =`:                 "cannot be read",
		`(itg`:                    "cannot be read",
		strings.Repeat("(", 1001): "the limit is 1000",
		strings.Repeat("a ", 61):  "the limit is 60",
	} {
		_, err := store.ParseFilter(filter)
		assert.ErrorContains(t, err, want, filter)
	}
}

// Whatever ParseFilter accepts, can be listed.
func FuzzFilter(f *testing.F) {
	words := strings.Fields(`state owner display_name create_time nonlinear = != : < ( ) AND OR NOT - , . * RUNNING true 1 0.5 "2026-03-02" "'" 'x' " \ ;`)
	random := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		var filter []string
		for range 1 + random.IntN(5) {
			filter = append(filter, words[random.IntN(len(words))])
		}
		f.Add(strings.Join(filter, " "))
	}
	f.Add(strings.Repeat("a ", 500))
	f.Add(strings.Repeat("(", 499) + "a" + strings.Repeat(")", 499))
	f.Add(strings.Repeat("-(", 333) + "a" + strings.Repeat(")", 333))
	jobs := someJobs(f)
	f.Fuzz(func(t *testing.T, filter string) {
		if parsed, err := store.ParseFilter(filter); err == nil {
			_, err = jobs.List(t.Context(), store.Query{Filter: parsed, Size: 1})
			require.NoError(t, err)
		}
	})
}
