package store_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/store"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func someText(random *rand.Rand) (text string) {
	for range random.IntN(4) {
		text += pick(random, "a", "A", "b", "1", " ", "%")
	}
	return text
}

func someState(random *rand.Rand) v1.JobState {
	return pick(random, job.Queued, job.Running, job.Failed)
}

func someDay(random *rand.Rand) time.Time {
	return time.Date(2026, time.March, 1+random.IntN(5), 0, 0, 0, 0, time.UTC)
}

// someFilter returns a filter, and the same in SQL.
func someFilter(random *rand.Rand, depth int) (filter, condition string) {
	if depth > 0 && random.IntN(3) > 0 {
		left, leftCondition := someFilter(random, depth-1)
		right, rightCondition := someFilter(random, depth-1)
		form := pick(random, "(%s) AND (%s)", "(%s) OR (%s)", "(%s) AND NOT (%s)")
		return fmt.Sprintf(form, left, right), fmt.Sprintf(form, leftCondition, rightCondition)
	}
	text, column, equality := someText(random), pick(random, "id", "owner", "display_name"), pick(random, "=", "!=")
	contains := func(column string) string { return fmt.Sprintf("instr(lower(%s), lower('%s'))", column, text) }
	switch random.IntN(7) {
	case 0:
		return fmt.Sprintf("%s : %q", column, text), contains(column)
	case 1:
		return fmt.Sprintf("%s %s %q", column, equality, text), fmt.Sprintf("%s %s '%s'", column, equality, text)
	case 2:
		state := someState(random)
		return fmt.Sprintf("state %s %s", equality, state), fmt.Sprintf("state %s %d", equality, state)
	case 3:
		both := fmt.Sprintf("nonlinear %s %s", equality, pick(random, "true", "false"))
		return both, both
	case 4:
		operator, day := pick(random, "=", "!=", "<", "<=", ">", ">="), someDay(random)
		return fmt.Sprintf("create_time %s %q", operator, day.Format(time.DateOnly)), fmt.Sprint("create_time ", operator, day.UnixMicro())
	default:
		return fmt.Sprintf("%q", text), contains("display_name") + " OR " + contains("id") + " OR " + contains("owner")
	}
}

func scanTable(t *testing.T, db *sql.DB, condition string) (found []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), "SELECT id FROM jobs WHERE "+condition+" ORDER BY serial DESC")
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var id string
		require.NoError(t, rows.Scan(&id))
		found = append(found, id)
	}
	require.NoError(t, rows.Err())
	return found
}

func TestListsAgreeWithAScanOfTheTable(t *testing.T) {
	folder, random := t.TempDir(), rand.New(rand.NewPCG(2, 0))
	jobs := open(t, folder)
	db, err := sql.Open("sqlite", filepath.Join(folder, store.FileName))
	require.NoError(t, err)
	defer db.Close()

	var records []*job.Record
	for round := range 150 {
		switch action := random.IntN(10); {
		case action < 5 || len(records) == 0:
			records = append(records, insert(t, jobs, &v1.Job{
				Id: fmt.Sprint(pick(random, "a", "b"), round), Owner: pick(random, "a", "ab", "b1"), DisplayName: someText(random),
				State: someState(random), CreateTime: timestamppb.New(someDay(random)),
			}))
		case action < 8:
			record := pick(random, records...).Clone()
			record.State, record.Nonlinear = someState(random), pick(random, true, false)
			require.NoError(t, jobs.Update(t.Context(), record))
		case action == 8:
			index := random.IntN(len(records))
			require.NoError(t, jobs.Delete(t.Context(), records[index].GetId()))
			records = slices.Delete(records, index, index+1)
		default:
			jobs = open(t, folder)
		}

		text, condition := someFilter(random, 2)
		filter, err := store.ParseFilter(text)
		require.NoError(t, err, text)
		want, skip := scanTable(t, db, condition), random.IntN(3)
		got := slices.Clone(want[:min(skip, len(want))])
		for query := (store.Query{Filter: filter, Size: 1 + random.IntN(20), Skip: skip}); ; {
			page, err := jobs.List(t.Context(), query)
			require.NoError(t, err, text)
			require.EqualValues(t, len(want), page.Total, text)
			got = append(got, ids(page.Jobs)...)
			if page.Next == 0 {
				break
			}
			require.Len(t, page.Jobs, query.Size, text)
			require.Less(t, len(got), len(want), text)
			query.Before, query.Skip = page.Next, 0
		}
		require.Equal(t, want, got, text)
	}
}
