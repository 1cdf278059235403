package cli

import (
	"io"

	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scanrun"
)

// localRounds are those of a command that chooses its points as it goes.
type localRounds struct {
	scanrun.Rounds
	// saved is the scan of all the rounds so far. It is nil until the first has begun.
	saved *v1.Scan
}

// newRounds tells of the deck's warnings once, and leaves it to the command to tell of the points.
func newRounds(stderr io.Writer, runner *scanrun.Runner, kill <-chan struct{}, name string, resources *v1.Resources, save func(*v1.Scan) error) *localRounds {
	runner.Kill, runner.SetAside = kill, newScanNarrator(stderr).setAside
	runner.Planned, runner.Ended, runner.Advanced = func(int) {}, func(*v1.ScanPoint) {}, func() {}
	rounds := new(localRounds)
	rounds.Runner, rounds.Heading = *runner, &v1.Scan{DisplayName: name, Resources: resources, CreateTime: timestamppb.Now()}
	rounds.Save = func(all *v1.Scan) error {
		if rounds.saved == nil {
			printScanWarnings(stderr, all)
		}
		rounds.saved = all
		return save(all)
	}
	return rounds
}
