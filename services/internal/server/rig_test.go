package server_test

import (
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "larmor/services/gen/larmor/v1"
	rpc "larmor/services/gen/larmor/v1/larmorv1connect"
	"larmor/services/internal/executor"
	"larmor/services/internal/executor/local"
	"larmor/services/internal/queue"
	"larmor/services/internal/server"
	"larmor/services/internal/testkit"
)

// rig is a whole service with the real solver, and gRPC clients of it.
type rig struct {
	*testing.T
	config server.Config
	url    string
	stop   func()
	// token, if set, is sent with each request.
	token     string
	transport *http.Transport
	jobs      rpc.JobServiceClient
	scans     rpc.ScanServiceClient
	decks     rpc.DeckServiceClient
}

func newRig(t *testing.T, adjust ...func(*server.Config)) *rig {
	t.Helper()
	r := &rig{T: t, config: server.Config{
		Data: t.TempDir(), Listener: server.Listener{Address: "127.0.0.1:0"}, Solver: testkit.Solver(t),
		Policy: queue.DefaultPolicy, MaxStreams: server.DefaultMaxStreams, Log: testkit.Log(t),
	}}
	var err error
	r.config.Executor, err = local.New(r.config.Solver, executor.Machine{Cores: 2, MemoryBytes: 1 << 30}, filepath.Join(r.config.Data, "launches"))
	require.NoError(t, err)
	for _, change := range adjust {
		change(&r.config)
	}
	r.transport = &http.Transport{Protocols: new(http.Protocols), TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12}}
	r.transport.Protocols.SetHTTP2(true)
	r.transport.Protocols.SetUnencryptedHTTP2(true)
	r.start()
	t.Cleanup(func() {
		r.transport.CloseIdleConnections()
		r.stop()
	})
	return r
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() { ended <- server.Run(ctx, r.config, func(url string) { ready <- url }) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(r, <-ended)
	})
	select {
	case url := <-ready:
		r.url = strings.NewReplacer("[::]", "127.0.0.1", "0.0.0.0", "127.0.0.1").Replace(url)
	case err := <-ended:
		r.Fatal(err)
	}
	r.jobs = rpc.NewJobServiceClient(r, r.url, connect.WithGRPC())
	r.scans = rpc.NewScanServiceClient(r, r.url, connect.WithGRPC())
	r.decks = rpc.NewDeckServiceClient(r, r.url, connect.WithGRPC())
}

func (r *rig) Do(request *http.Request) (*http.Response, error) {
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	return r.transport.RoundTrip(request)
}

type answer struct {
	status int
	header http.Header
	body   string
}

// fetch sends a plain request: a POST of JSON if it has a body. Headers are "Name: value".
func (r *rig) fetch(path, body string, headers ...string) answer {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(r.Context(), method, r.url+path, strings.NewReader(body))
	require.NoError(r, err)
	request.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Set(name, value)
		}
	}
	response, err := r.Do(request)
	require.NoError(r, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(r, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func (r *rig) submit(request *v1.SubmitJobRequest) *v1.Job {
	submitted, err := r.jobs.SubmitJob(r.Context(), request)
	require.NoError(r, err)
	return submitted
}

// submitEndless returns a job that runs until the test ends.
func (r *rig) submitEndless() *v1.Job {
	submitted := r.submit(&v1.SubmitJobRequest{Deck: testkit.Deck("PRINT_STEP=1000"), Until: new(testkit.Never)})
	r.Cleanup(func() {
		_, _ = r.jobs.DeleteJob(context.WithoutCancel(r.Context()), &v1.DeleteJobRequest{Name: submitted.GetName(), Force: true})
	})
	return submitted
}

// finish runs a deck to its end.
func (r *rig) finish(deck *v1.Deck) *v1.Job {
	responses, err := drain(r.jobs.WatchJob(r.Context(), &v1.WatchJobRequest{Name: r.submit(&v1.SubmitJobRequest{Deck: deck}).GetName()}))
	require.NoError(r, err)
	return responses[len(responses)-1].GetJob()
}

func (r *rig) path(of *v1.Job, filename string) string {
	return filepath.Join(r.config.Data, "runs", of.GetId(), filename)
}

func drain[Response any](stream *connect.ServerStreamForClient[Response], err error) ([]*Response, error) {
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	var all []*Response
	for stream.Receive() {
		all = append(all, stream.Msg())
	}
	return all, stream.Err()
}

func errorOf[T any](_ T, err error) error { return err }

func requireCode(t *testing.T, want connect.Code, message string, err error) {
	t.Helper()
	require.Equal(t, want, connect.CodeOf(err), "%v", err)
	require.ErrorContains(t, err, message)
}
