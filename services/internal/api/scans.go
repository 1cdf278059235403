package api

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"strings"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/auth"
	"larmor/services/internal/converge"
	"larmor/services/internal/job"
	"larmor/services/internal/queue"
	"larmor/services/internal/scan"
)

const (
	maxScanPageSize = 100
	// scanPeriod is the least time between two messages of a watch, each of which has every point.
	scanPeriod = 250 * time.Millisecond
	// pointsPerPeriod makes a watch of a large scan cost no more in a second than one of this size.
	pointsPerPeriod = 1000
)

// Scans implements ScanService.
type Scans struct{ Queue *queue.Queue }

// CreateScan implements ScanService.
func (s Scans) CreateScan(ctx context.Context, request *v1.CreateScanRequest) (*v1.Scan, error) {
	owner := auth.UserOf(ctx).GetUsername()
	if err := cmp.Or(auth.CheckOwner(ctx, owner), checkDeck(request.GetDeck()), checkResources(request.GetResources()),
		checkUntil(request.Until), checkLabels(request)); err != nil {
		return nil, err
	}
	if name := request.GetFromJob(); name != "" {
		if _, err := job.ParseName(name); err != nil {
			return nil, invalid("%w", err)
		}
	}
	return s.Queue.CreateScan(ctx, owner, request)
}

// CreateStudy implements ScanService.
func (s Scans) CreateStudy(ctx context.Context, request *v1.CreateStudyRequest) (*v1.Scan, error) {
	owner := auth.UserOf(ctx).GetUsername()
	if err := cmp.Or(auth.CheckOwner(ctx, owner), checkResources(request.GetResources()), checkUntil(request.Until), checkLabels(request)); err != nil {
		return nil, err
	}
	if err := converge.CheckTolerance(request.GetTolerance()); err != nil && request.GetTolerance() != 0 {
		return nil, invalid("%w", err)
	} else if request.GetRefinements() > converge.MostRefinements {
		return nil, invalid("a grid may be refined at most %d times", converge.MostRefinements)
	}
	studied, err := findJob(ctx, s.Queue, request.GetJob())
	if err != nil {
		return nil, err
	}
	return s.Queue.CreateStudy(ctx, owner, studied, request)
}

func (s Scans) find(ctx context.Context, name string) (*v1.Scan, error) {
	id, err := scan.ParseName(name)
	if err != nil {
		return nil, err
	}
	return s.Queue.GetScan(ctx, id)
}

// GetScan implements ScanService.
func (s Scans) GetScan(ctx context.Context, request *v1.GetScanRequest) (*v1.Scan, error) {
	found, err := s.find(ctx, request.GetName())
	if err == nil {
		found.Branches = scan.Branches(found)
	}
	return found, err
}

// ListScans implements ScanService.
func (s Scans) ListScans(ctx context.Context, request *v1.ListScansRequest) (*v1.ListScansResponse, error) {
	if request.GetPageSize() < 0 {
		return nil, invalid("page_size cannot be negative")
	}
	tokens := positionCode{kind: "s1"}
	before, err := tokens.decode(request.GetPageToken())
	if err != nil {
		return nil, invalid("page_token is not from a listing of scans")
	}
	records, next, listErr := s.Queue.Store.ListScans(ctx, before, min(cmp.Or(int(request.GetPageSize()), defaultPageSize), maxScanPageSize))
	total, _, countErr := s.Queue.Store.CountScans(ctx)
	if err := cmp.Or(listErr, countErr); err != nil {
		return nil, err
	}
	response := &v1.ListScansResponse{TotalSize: int32(total)}
	for _, record := range records {
		listed, err := s.Queue.WithPoints(ctx, record)
		if err != nil {
			return nil, err
		}
		listed.Points, response.Scans = nil, append(response.Scans, listed)
	}
	if next > 0 {
		response.NextPageToken = tokens.encode(next)
	}
	return response, nil
}

// WatchScan implements ScanService.
func (s Scans) WatchScan(ctx context.Context, request *v1.WatchScanRequest, stream *connect.ServerStream[v1.Scan]) error {
	id, err := scan.ParseName(request.GetName())
	if err != nil {
		return err
	}
	changes := s.Queue.Store.Subscribe(scan.Name(id))
	defer changes.Close()
	for sent := (*v1.Scan)(nil); ; {
		found, err := s.Queue.GetScan(ctx, id)
		if err != nil {
			return err
		}
		if found.Branches = scan.Branches(found); !proto.Equal(found, sent) {
			err, sent = stream.Send(found), found
		}
		if err != nil || !scan.IsRunning(found) {
			return err
		}
		time.Sleep(scanPeriod * time.Duration(1+len(found.GetPoints())/pointsPerPeriod))
		select {
		case <-changes.Ready():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// ownScan returns the id of the scan that a request names, if the caller may change it.
func (s Scans) ownScan(ctx context.Context, name string) (string, error) {
	found, err := s.find(ctx, name)
	if err != nil {
		return "", err
	}
	return found.GetId(), auth.CheckOwner(ctx, found.GetOwner())
}

// CancelScan implements ScanService.
func (s Scans) CancelScan(ctx context.Context, request *v1.CancelScanRequest) (*v1.Scan, error) {
	id, err := s.ownScan(ctx, request.GetName())
	if err != nil {
		return nil, err
	}
	return s.Queue.CancelScan(ctx, id)
}

// ResumeScan implements ScanService.
func (s Scans) ResumeScan(ctx context.Context, request *v1.ResumeScanRequest) (*v1.Scan, error) {
	id, err := s.ownScan(ctx, request.GetName())
	if err := cmp.Or(err, checkUntil(request.Until), checkResources(request.GetResources())); err != nil {
		return nil, err
	}
	return s.Queue.ResumeScan(ctx, id, request)
}

// DeleteScan implements ScanService.
func (s Scans) DeleteScan(ctx context.Context, request *v1.DeleteScanRequest) (*emptypb.Empty, error) {
	id, err := s.ownScan(ctx, request.GetName())
	if err != nil {
		return nil, err
	}
	return &emptypb.Empty{}, s.Queue.DeleteScan(ctx, id, request.GetForce())
}

// GetScanTable implements ScanService.
func (s Scans) GetScanTable(ctx context.Context, request *v1.GetScanTableRequest) (*v1.ScanTable, error) {
	found, err := s.find(ctx, request.GetName())
	if err != nil {
		return nil, err
	}
	return scan.Table(found)
}

// DownloadTable serves /download/scans/{table}, where table is "{id}.csv" or "{id}.json".
func (s Scans) DownloadTable(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("table")
	extension := path.Ext(name)
	if extension != ".csv" && extension != ".json" {
		http.NotFound(w, r)
		return
	}
	table, err := s.GetScanTable(r.Context(), &v1.GetScanTableRequest{Name: scan.Name(strings.TrimSuffix(name, extension))})
	if err != nil {
		refuse(w, r, err)
		return
	}
	text, contentType := table.GetCsv(), "text/csv; charset=utf-8"
	if extension == ".json" {
		text, contentType = table.GetJson(), "application/json"
	}
	asAttachment(w, name, contentType)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
}
