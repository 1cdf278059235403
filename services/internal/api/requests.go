package api

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/job"
	"larmor/services/internal/queue"
	"larmor/services/internal/rundir"
	"larmor/services/internal/solver"
)

const (
	maxDisplayName    = 200
	maxRequestIDBytes = 128
)

// findJob returns the job that a request names.
func findJob(ctx context.Context, jobs *queue.Queue, name string) (*v1.Job, error) {
	id, err := job.ParseName(name)
	if err != nil {
		return nil, invalid("%w", err)
	}
	return jobs.Get(ctx, id)
}

func checkDeck(deck *v1.Deck) error {
	switch {
	case deck == nil:
		return invalid("deck is missing")
	case len(deck.GetInputCgyro()) > rundir.MaxDeckBytes:
		return tooLarge(rundir.DeckFile, rundir.MaxDeckBytes)
	case len(deck.GetInputGacode()) > rundir.MaxProfilesBytes:
		return tooLarge(rundir.ProfilesFile, rundir.MaxProfilesBytes)
	default:
		return nil
	}
}

func tooLarge(file string, limit int) error {
	return connect.NewError(connect.CodeResourceExhausted, fmt.Errorf("%s is over the limit of %d MiB", file, limit>>20))
}

func checkResources(resources *v1.Resources) error {
	switch _, isKnown := v1.Backend_name[int32(resources.GetBackend())]; {
	case !isKnown:
		return invalid("there is no back end %d", resources.GetBackend())
	case resources.GetRanks() > solver.MaxRanks:
		return invalid("ranks is %d, and the limit is %d", resources.GetRanks(), solver.MaxRanks)
	case resources.GetThreadsPerRank() > solver.MaxThreadsPerRank:
		return invalid("threads_per_rank is %d, and the limit is %d", resources.GetThreadsPerRank(), solver.MaxThreadsPerRank)
	default:
		return nil
	}
}

func checkUntil(until *float64) error {
	if err := solver.CheckUntil(until); err != nil {
		return invalid("%v", err)
	}
	return nil
}

type labelled interface {
	GetDisplayName() string
	GetRequestId() string
}

func checkLabels(request labelled) error {
	name := request.GetDisplayName()
	switch {
	case utf8.RuneCountInString(name) > maxDisplayName:
		return invalid("display_name is over the limit of %d characters", maxDisplayName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return invalid("display_name must be one line, without control characters")
	case len(request.GetRequestId()) > maxRequestIDBytes:
		return invalid("request_id is over the limit of %d bytes", maxRequestIDBytes)
	default:
		return nil
	}
}

// abridged returns as many of a bad deck's findings as fit in an error's details, which gRPC also
// carries in a header.
func abridged(validation *v1.Validation) *v1.Validation {
	const mostBytes = 1500
	short := proto.CloneOf(validation)
	for proto.Size(short) > mostBytes && len(short.GetFindings()) > 0 {
		short.Findings = short.Findings[:len(short.Findings)-1]
	}
	return short
}
