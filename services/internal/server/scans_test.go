package server_test

import (
	"net/http"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/scan"
	"larmor/services/internal/testkit"
)

func varying(key, values string) []*v1.ScanAxis {
	return []*v1.ScanAxis{{Key: key, ValuesText: values}}
}

// awaitScan takes the result of a call that returns a scan, and watches it to its end.
func (r *rig) awaitScan(started *v1.Scan, err error) *v1.Scan {
	require.NoError(r, err)
	seen, err := drain(r.scans.WatchScan(r.Context(), &v1.WatchScanRequest{Name: started.GetName()}))
	require.NoError(r, err)
	return seen[len(seen)-1]
}

func statesOf(of *v1.Scan) (states []string) {
	for _, point := range of.GetPoints() {
		states = append(states, scan.PointStateName(point.GetState()))
	}
	return states
}

func TestAScansRequestIsCheckedAndSafeToRepeat(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	create := func(change func(*v1.CreateScanRequest)) (*v1.Scan, error) {
		request := &v1.CreateScanRequest{Deck: testkit.Deck(), Axes: varying("n_xi", "4,5"), RequestId: "once"}
		change(request)
		return r.scans.CreateScan(ctx, request)
	}
	for message, change := range map[string]func(*v1.CreateScanRequest){
		"deck is missing":          func(request *v1.CreateScanRequest) { request.Deck = nil },
		"KY: a scan has at most":   func(request *v1.CreateScanRequest) { request.Axes = varying("KY", "0:1:50001") },
		"did you mean N_THETA?":    func(request *v1.CreateScanRequest) { request.Axes = varying("N_THEAT", "8,12") },
		"until must be":            func(request *v1.CreateScanRequest) { request.Until = new(-1.0) },
		"display_name must be one": func(request *v1.CreateScanRequest) { request.DisplayName = "a\nb" },
	} {
		requireCode(t, connect.CodeInvalidArgument, message, errorOf(create(change)))
	}
	requireCode(t, connect.CodeFailedPrecondition, "takes 9 cores", errorOf(create(func(request *v1.CreateScanRequest) { request.Resources = &v1.Resources{Ranks: 9} })))
	trial, err := create(func(request *v1.CreateScanRequest) { request.ValidateOnly = true })
	require.NoError(t, err)
	assert.Equal(t, []string{"waiting", "failed"}, statesOf(trial))
	assert.JSONEq(t, "{}", r.fetch("/larmor.v1.ScanService/ListScans", "{}").body)

	first := r.awaitScan(create(func(*v1.CreateScanRequest) {}))
	assert.Equal(t, []string{"unconverged", "failed"}, statesOf(first))
	assert.Contains(t, first.GetPoints()[1].GetMessage(), "N_XI=5 must be even")
	r.stop()
	r.start()
	assert.True(t, proto.Equal(first, r.awaitScan(create(func(*v1.CreateScanRequest) {}))))
	requireCode(t, connect.CodeAlreadyExists, first.GetId(), errorOf(create(func(request *v1.CreateScanRequest) { request.Axes = varying("N_XI", "4,6") })))
	requireCode(t, connect.CodeFailedPrecondition, "other keys", errorOf(r.scans.ResumeScan(ctx, &v1.ResumeScanRequest{Name: first.GetName(), Axes: varying("KY", "1")})))
	requireCode(t, connect.CodeInvalidArgument, "not a scan's name", errorOf(r.scans.GetScan(ctx, &v1.GetScanRequest{Name: "scans/../x"})))
	requireCode(t, connect.CodeNotFound, "not found", errorOf(r.scans.CancelScan(ctx, &v1.CancelScanRequest{Name: "scans/scan-aaaaaaaaaa"})))
}

func TestScansAreListedAndTheirTablesDownloaded(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	r.finish(testkit.Deck())
	var made []*v1.Scan
	for _, values := range []string{"0.1", "0.2", "0.3,0.4"} {
		made = append(made, r.awaitScan(r.scans.CreateScan(ctx, &v1.CreateScanRequest{Deck: testkit.Deck(), Axes: varying("KY", values)})))
	}
	page, err := r.scans.ListScans(ctx, &v1.ListScansRequest{PageSize: 2})
	require.NoError(t, err)
	require.Len(t, page.GetScans(), 2)
	assert.Equal(t, []any{made[2].GetId(), uint32(2), int32(3)}, []any{page.GetScans()[0].GetId(), page.GetScans()[0].GetCounts().GetUnconverged(), page.GetTotalSize()})
	page, err = r.scans.ListScans(ctx, &v1.ListScansRequest{PageToken: page.GetNextPageToken()})
	require.NoError(t, err)
	require.Len(t, page.GetScans(), 1)
	assert.Equal(t, made[0].GetId(), page.GetScans()[0].GetId())

	r.stop()
	r.start()
	for filter, want := range map[string]int{`scan = ""`: 1, `scan != ""`: 4, `scan = "` + made[2].GetId() + `"`: 2, `scan = "` + made[0].GetName() + `"`: 1} {
		jobs, err := r.jobs.ListJobs(ctx, &v1.ListJobsRequest{Filter: filter})
		require.NoError(t, err)
		assert.Len(t, jobs.GetJobs(), want, filter)
	}
	table, err := r.scans.GetScanTable(ctx, &v1.GetScanTableRequest{Name: made[2].GetName()})
	require.NoError(t, err)
	assert.Contains(t, table.GetCsv(), "\n0.4,unconverged,")
	path := "/download/" + made[2].GetName()
	assert.Equal(t, table.GetCsv(), r.fetch(path+".csv", "").body)
	assert.JSONEq(t, table.GetJson(), r.fetch(path+".json", "").body)
	assert.Equal(t, http.StatusNotFound, r.fetch(path+".zip", "").status)
	assert.Contains(t, r.fetch("/metrics", "").body, `larmor_scans{state="at_rest"} 3`)
}

func TestAPointWhoseJobWasDeletedIsMissing(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	first := r.awaitScan(r.scans.CreateScan(ctx, &v1.CreateScanRequest{Deck: testkit.Deck(), Axes: varying("KY", "0.1,0.2")}))
	require.NoError(t, errorOf(r.jobs.DeleteJob(ctx, &v1.DeleteJobRequest{Name: first.GetPoints()[0].GetJob()})))
	assert.Equal(t, []string{"stopped", "unconverged"}, statesOf(r.awaitScan(first, nil)))
	again := r.awaitScan(r.scans.ResumeScan(ctx, &v1.ResumeScanRequest{Name: first.GetName()}))
	assert.Equal(t, v1.ScanState_SCAN_STATE_SUCCEEDED, again.GetState())
	assert.True(t, proto.Equal(first.GetPoints()[0].GetAnswer(), again.GetPoints()[0].GetAnswer()))
	assert.Equal(t, first.GetPoints()[1].GetJob(), again.GetPoints()[1].GetJob())
}

func TestUsersChangeAndContinueOnlyTheirOwnScans(t *testing.T) {
	r, issue, _ := newSharedRig(t)
	ctx, request := t.Context(), &v1.CreateScanRequest{Deck: testkit.Deck(), Axes: varying("KY", "0.1"), ContinueEarlier: true, RequestId: "same"}
	_, r.token = issue("ada", v1.Role_ROLE_USER)
	name := r.awaitScan(r.scans.CreateScan(ctx, request)).GetName()

	_, r.token = issue("bo", v1.Role_ROLE_USER)
	point := r.awaitScan(r.scans.GetScan(ctx, &v1.GetScanRequest{Name: name})).GetPoints()[0]
	for _, err := range []error{
		errorOf(r.scans.CancelScan(ctx, &v1.CancelScanRequest{Name: name})),
		errorOf(r.scans.ResumeScan(ctx, &v1.ResumeScanRequest{Name: name})),
		errorOf(r.scans.DeleteScan(ctx, &v1.DeleteScanRequest{Name: name, Force: true})),
		errorOf(r.jobs.DeleteJob(ctx, &v1.DeleteJobRequest{Name: point.GetJob()})),
	} {
		requireCode(t, connect.CodePermissionDenied, "only its owner", err)
	}
	assert.NotEqual(t, name, r.awaitScan(r.scans.CreateScan(ctx, request)).GetName())
	_, r.token = issue("cy", v1.Role_ROLE_VIEWER)
	requireCode(t, connect.CodePermissionDenied, "can only read", errorOf(r.scans.CreateScan(ctx, request)))
}
