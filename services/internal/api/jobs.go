package api

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"

	"google.golang.org/protobuf/types/known/emptypb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/auth"
	"larmor/services/internal/queue"
	"larmor/services/internal/store"
)

const (
	defaultPageSize = 50
	maxPageSize     = 1000
)

// Jobs implements JobService.
type Jobs struct{ Queue *queue.Queue }

// SubmitJob implements JobService.
func (s Jobs) SubmitJob(ctx context.Context, request *v1.SubmitJobRequest) (*v1.Job, error) {
	owner := auth.UserOf(ctx).GetUsername()
	if err := cmp.Or(auth.CheckOwner(ctx, owner), checkDeck(request.GetDeck()), checkResources(request.GetResources()),
		checkUntil(request.Until), checkLabels(request)); err != nil {
		return nil, err
	}
	// Whoever may submit may also read every job's files.
	if name := request.GetFromJob(); name != "" {
		if _, err := findJob(ctx, s.Queue, name); err != nil {
			return nil, err
		}
	}
	return s.Queue.Submit(ctx, owner, request)
}

// GetJob implements JobService.
func (s Jobs) GetJob(ctx context.Context, request *v1.GetJobRequest) (*v1.Job, error) {
	return findJob(ctx, s.Queue, request.GetName())
}

// ListJobs implements JobService.
func (s Jobs) ListJobs(ctx context.Context, request *v1.ListJobsRequest) (*v1.ListJobsResponse, error) {
	if request.GetPageSize() < 0 || request.GetSkip() < 0 {
		return nil, invalid("page_size and skip cannot be negative")
	}
	query := store.Query{Size: min(cmp.Or(int(request.GetPageSize()), defaultPageSize), maxPageSize), Skip: int(request.GetSkip())}
	var err error
	if query.Filter, err = store.ParseFilter(request.GetFilter()); err != nil {
		return nil, invalid("filter: %w", err)
	}
	tokens := positionCode{kind: "p1", subject: request.GetFilter()}
	if query.Before, err = tokens.decode(request.GetPageToken()); err != nil {
		return nil, invalid("page_token is not from a listing with this filter")
	}
	page, err := s.Queue.Store.List(ctx, query)
	if err != nil {
		return nil, err
	}
	response := &v1.ListJobsResponse{TotalSize: page.Total}
	for _, listed := range page.Jobs {
		response.Jobs = append(response.Jobs, s.Queue.WithPosition(listed))
	}
	if page.Next > 0 {
		response.NextPageToken = tokens.encode(page.Next)
	}
	return response, nil
}

// positionCode writes page tokens and cursors, which are valid only for the subject they came from.
type positionCode struct {
	// kind includes the format's version.
	kind, subject string
}

func (c positionCode) prefix() string {
	return fmt.Sprintf("%s-%08x-", c.kind, crc32.ChecksumIEEE([]byte(c.subject)))
}

func (c positionCode) encode(position int64) string { return fmt.Sprintf("%s%x", c.prefix(), position) }

// decode returns 0 for an empty text.
func (c positionCode) decode(text string) (position int64, err error) {
	if text == "" {
		return 0, nil
	}
	if _, err := fmt.Sscanf(text, c.prefix()+"%x", &position); err != nil || position < 0 || c.encode(position) != text {
		return 0, fmt.Errorf("%.40q is not a position", text)
	}
	return position, nil
}

// ownJob returns the id of the job that a request names, if the caller may change it.
func (s Jobs) ownJob(ctx context.Context, name string) (string, error) {
	found, err := findJob(ctx, s.Queue, name)
	if err != nil {
		return "", err
	}
	return found.GetId(), auth.CheckOwner(ctx, found.GetOwner())
}

// CancelJob implements JobService.
func (s Jobs) CancelJob(ctx context.Context, request *v1.CancelJobRequest) (*v1.Job, error) {
	id, err := s.ownJob(ctx, request.GetName())
	if err != nil {
		return nil, err
	}
	return s.Queue.Cancel(ctx, id)
}

// SuspendJob implements JobService.
func (s Jobs) SuspendJob(ctx context.Context, request *v1.SuspendJobRequest) (*v1.Job, error) {
	id, err := s.ownJob(ctx, request.GetName())
	if err != nil {
		return nil, err
	}
	return s.Queue.Suspend(ctx, id)
}

// ResumeJob implements JobService.
func (s Jobs) ResumeJob(ctx context.Context, request *v1.ResumeJobRequest) (*v1.Job, error) {
	id, err := s.ownJob(ctx, request.GetName())
	if err := cmp.Or(err, checkUntil(request.Until), checkResources(request.GetResources())); err != nil {
		return nil, err
	}
	return s.Queue.Resume(ctx, id, request.Until, request.GetResources())
}

// DeleteJob implements JobService.
func (s Jobs) DeleteJob(ctx context.Context, request *v1.DeleteJobRequest) (*emptypb.Empty, error) {
	id, err := s.ownJob(ctx, request.GetName())
	if err != nil {
		return nil, err
	}
	return &emptypb.Empty{}, s.Queue.Delete(ctx, id, request.GetForce())
}
