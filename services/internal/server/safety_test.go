package server_test

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	v1 "larmor/services/gen/larmor/v1"
	rpc "larmor/services/gen/larmor/v1/larmorv1connect"
	"larmor/services/internal/auth"
	"larmor/services/internal/server"
	"larmor/services/internal/store"
	"larmor/services/internal/testkit"
)

func TestPagesOfOtherSitesAreKeptOut(t *testing.T) {
	r := newRig(t)
	port := r.url[strings.LastIndex(r.url, ":"):]
	for headers, want := range map[string]int{
		"Origin: " + r.url: http.StatusOK,
		"Host: LocalHost" + port + "|Origin: http://localhost" + port: http.StatusOK,
		"Host: [::1]" + port:            http.StatusOK,
		"Origin: https://other.example": http.StatusForbidden,
		"Origin: http://127.0.0.1:1":    http.StatusForbidden,
		"Origin: null":                  http.StatusForbidden,
		"Host: other.example" + port + "|Origin: http://other.example" + port: http.StatusForbidden,
		"Host: localhost.other.example":                                       http.StatusForbidden,
		"Host: 127.0.0.1.other.example":                                       http.StatusForbidden,
	} {
		assert.Equal(t, want, r.fetch(rpc.JobServiceListJobsProcedure, "{}", strings.Split(headers, "|")...).status, headers)
		assert.Equal(t, want, r.fetch("/healthz", "", strings.Split(headers, "|")...).status, headers)
	}
	// What a form can send without asking first.
	assert.Equal(t, http.StatusUnsupportedMediaType, r.fetch(rpc.JobServiceSubmitJobProcedure, "{}", "Content-Type: text/plain").status)
	assert.Equal(t, http.StatusMethodNotAllowed, r.fetch(rpc.JobServiceSubmitJobProcedure+"?encoding=json&message={}", "").status)
	assert.Equal(t, http.StatusTooManyRequests, r.fetch(rpc.JobServiceListJobsProcedure, `{"filter":"`+strings.Repeat(" ", 70_000)+`"}`).status)
}

func TestAnyAddressButLoopbackNeedsTLS(t *testing.T) {
	for _, address := range []string{"127.0.0.1:8080", "127.0.0.2:0", "localhost:8080", "[::1]:8080"} {
		require.NoError(t, server.Listener{Address: address}.Check(), address)
	}
	for _, address := range []string{":8080", "0.0.0.0:8080", "[::]:8080", "192.0.2.1:8080", "larmor.example:8080"} {
		require.ErrorContains(t, server.Listener{Address: address, RequireTokens: true}.Check(), "needs tokens and TLS", address)
		require.NoError(t, server.Listener{Address: address, CertificateFile: "c", KeyFile: "k"}.Check(), address)
	}
	require.ErrorContains(t, server.Listener{Address: "8080"}.Check(), "HOST:PORT")
	require.ErrorContains(t, server.Listener{Address: "localhost:1", KeyFile: "k"}.Check(), "go together")
}

// newSharedRig listens on every address, as a service for several users does, and is reached by loopback.
func newSharedRig(t *testing.T) (r *rig, issue func(string, v1.Role) (id, secret string), tokens *store.Store) {
	t.Helper()
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "pair.pem")
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	r = newRig(t, func(config *server.Config) {
		config.Listener = server.Listener{Address: ":0", CertificateFile: file, KeyFile: file}
	})
	r.transport.TLSClientConfig.RootCAs = x509.NewCertPool()
	r.transport.TLSClientConfig.RootCAs.AddCert(lender.Certificate())
	tokens, err = store.Open(t.Context(), r.config.Data)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, tokens.Close()) })
	return r, func(username string, role v1.Role) (string, string) {
		token, secret, err := auth.Issue(t.Context(), tokens, username, role)
		require.NoError(t, err)
		return token.ID, secret
	}, tokens
}

func TestNothingButHealthAndSigningInIsOpen(t *testing.T) {
	r, issue, tokens := newSharedRig(t)
	id, revoked := issue("ada", v1.Role_ROLE_ADMINISTRATOR)
	r.token = revoked
	require.NoError(t, errorOf(r.jobs.ListJobs(t.Context(), &v1.ListJobsRequest{})))
	require.NoError(t, tokens.DeleteToken(t.Context(), id))

	private := map[string]string{"/metrics": "", "/download/jobs/a.zip": "", "/download/jobs/a/b": "", "/download/scans/a.csv": "", "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo": "{}"}
	protoregistry.GlobalFiles.RangeFilesByPackage("larmor.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := 0; j < service.Methods().Len() && service.FullName() != rpc.ServerServiceName; j++ {
				private[fmt.Sprintf("/%s/%s", service.FullName(), service.Methods().Get(j).Name())] = "{}"
			}
		}
		return true
	})
	require.Contains(t, private, rpc.JobServiceWatchJobProcedure)
	for _, r.token = range []string{"", revoked, revoked[:len(revoked)-1]} {
		for path, body := range private {
			assert.Equal(t, http.StatusUnauthorized, r.fetch(path, body).status, path)
		}
		assert.JSONEq(t, `{"authenticationRequired":true}`, r.fetch(rpc.ServerServiceGetServerProcedure, "{}").body)
	}
	assert.Equal(t, http.StatusOK, r.fetch("/readyz", "").status)
	assert.Contains(t, r.fetch("/grpc.health.v1.Health/Check", "{}").body, "SERVING")

	files, err := filepath.Glob(filepath.Join(r.config.Data, store.FileName+"*"))
	require.NoError(t, err)
	var stored []byte
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		stored = append(stored, text...)
	}
	assert.Contains(t, string(stored), id)
	assert.NotContains(t, string(stored), revoked[strings.LastIndex(revoked, "_")+1:])
}

func TestUsersChangeOnlyTheirOwnJobs(t *testing.T) {
	r, issue, _ := newSharedRig(t)
	as := func(username string, role v1.Role) { _, r.token = issue(username, role) }
	ctx := t.Context()
	as("ada", v1.Role_ROLE_USER)
	done := r.finish(testkit.Deck())
	name := done.GetName()
	assert.Equal(t, "ada", done.GetOwner())

	for username, role := range map[string]v1.Role{"bo": v1.Role_ROLE_USER, "ada": v1.Role_ROLE_VIEWER} {
		as(username, role)
		require.NoError(t, errorOf(r.jobs.GetJob(ctx, &v1.GetJobRequest{Name: name})))
		for _, err := range []error{
			errorOf(r.jobs.CancelJob(ctx, &v1.CancelJobRequest{Name: name})),
			errorOf(r.jobs.SuspendJob(ctx, &v1.SuspendJobRequest{Name: name})),
			errorOf(r.jobs.ResumeJob(ctx, &v1.ResumeJobRequest{Name: name, Until: new(9.0)})),
			errorOf(r.jobs.DeleteJob(ctx, &v1.DeleteJobRequest{Name: name, Force: true})),
		} {
			requireCode(t, connect.CodePermissionDenied, "only", err)
		}
	}
	as("cy", v1.Role_ROLE_VIEWER)
	requireCode(t, connect.CodePermissionDenied, "can only read", errorOf(r.jobs.SubmitJob(ctx, &v1.SubmitJobRequest{Deck: testkit.Deck()})))
	as("ada", v1.Role_ROLE_USER)
	require.NoError(t, errorOf(r.jobs.ResumeJob(ctx, &v1.ResumeJobRequest{Name: name, Until: new(1.0)})))
	as("root", v1.Role_ROLE_ADMINISTRATOR)
	require.NoError(t, errorOf(r.jobs.DeleteJob(ctx, &v1.DeleteJobRequest{Name: name, Force: true})))
}

func TestABrowserSignsInWithACookieThatPagesCannotUse(t *testing.T) {
	r, issue, _ := newSharedRig(t)
	_, secret := issue("ada", v1.Role_ROLE_USER)
	assert.Equal(t, http.StatusUnauthorized, r.fetch(rpc.ServerServiceSignInProcedure, `{"token":"wrong"}`).status)
	signedIn := r.fetch(rpc.ServerServiceSignInProcedure, `{"token":" `+secret+`\n"}`)
	cookie, err := http.ParseSetCookie(signedIn.header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.True(t, cookie.HttpOnly && cookie.Secure && cookie.SameSite == http.SameSiteStrictMode)

	sent := "Cookie: " + cookie.Name + "=" + cookie.Value
	assert.Contains(t, r.fetch(rpc.ServerServiceGetServerProcedure, "{}", sent).body, `"ada"`)
	assert.Equal(t, http.StatusOK, r.fetch(rpc.JobServiceListJobsProcedure, "{}", sent, "Origin: "+r.url).status)
	assert.Equal(t, http.StatusForbidden, r.fetch(rpc.JobServiceListJobsProcedure, "{}", sent, "Origin: https://other.example").status)
	cleared, err := http.ParseSetCookie(r.fetch(rpc.ServerServiceSignOutProcedure, "{}", sent).header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.Negative(t, cleared.MaxAge)
}
