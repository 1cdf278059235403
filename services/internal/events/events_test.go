package events_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/events"
	"larmor/services/internal/rundir"
)

func grow(t *testing.T, dir rundir.Dir, text string) {
	t.Helper()
	file, err := dir.Append(rundir.EventsFile)
	require.NoError(t, err)
	_, err = file.WriteString(text)
	require.NoError(t, err)
	require.NoError(t, file.Close())
}

func line(sequence uint64, message string) string {
	return fmt.Sprintf(`{"version":1,"sequence":%d,"laterField":[1],"notice":{"message":%q}}`+"\n", sequence, message)
}

// However the file is cut into writes, and whatever lies between the events, each is read once.
func TestEachEventIsReadOnce(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		var want, got []uint64
		for sequence := uint64(1); sequence <= 100; sequence++ {
			whole := line(sequence, strings.Repeat("x", random.IntN(6000)))
			switch random.IntN(10) {
			case 0:
				text.WriteString(whole[:random.IntN(len(whole)-2)] + "\n")
			case 1:
				text.WriteString([]string{"\n", "{}\n", "[1]\n", "\x00\xff\n"}[random.IntN(4)])
			default:
				text.WriteString(whole)
				want = append(want, sequence)
			}
		}
		dir := rundir.Dir(t.TempDir())
		var offset int64
		for rest := text.String(); rest != ""; {
			length := min(1+random.IntN(1<<random.IntN(18)), len(rest))
			grow(t, dir, rest[:length])
			rest = rest[length:]
			var err error
			offset, err = events.Scan(dir, offset, func(event *v1.Event) { got = append(got, event.GetSequence()) })
			require.NoError(t, err)
			end, err := events.End(dir)
			require.NoError(t, err)
			require.Equal(t, end, offset, "seed %d", seed)
		}
		assert.Equal(t, want, got, "seed %d", seed)
	}
}

func TestAHugeLineIsSkipped(t *testing.T) {
	dir := rundir.Dir(t.TempDir())
	grow(t, dir, line(1, strings.Repeat("x", 2<<20))+line(2, "after"))
	var messages []string
	_, err := events.Scan(dir, 0, func(event *v1.Event) { messages = append(messages, event.GetNotice().GetMessage()) })
	require.NoError(t, err)
	assert.Equal(t, []string{"after"}, messages)
}

func TestThereAreNoEventsBeforeTheFile(t *testing.T) {
	batch, next, err := events.Read(rundir.Dir(t.TempDir()+"/missing"), 0)
	require.NoError(t, err)
	assert.Empty(t, batch)
	assert.Zero(t, next)
}

func TestALastLineWhoseBeginningIsLateIsNotSkipped(t *testing.T) {
	dir, whole := rundir.Dir(t.TempDir()), line(1, "the last word")
	grow(t, dir, strings.Repeat("\x00", 10)+whole[10:])
	_, offset, err := events.Read(dir, 0)
	require.NoError(t, err)

	require.NoError(t, os.WriteFile(filepath.Join(string(dir), rundir.EventsFile), []byte(whole), 0o600))
	batch, _, err := events.Read(dir, offset)
	require.NoError(t, err)
	require.Len(t, batch, 1)
	assert.Equal(t, "the last word", batch[0].GetNotice().GetMessage())
}
