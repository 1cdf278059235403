package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"connectrpc.com/connect"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	v1 "larmor/services/gen/larmor/v1"
	rpc "larmor/services/gen/larmor/v1/larmorv1connect"
	"larmor/services/internal/job"
	"larmor/services/internal/scan"
	"larmor/services/internal/server"
)

// client talks to a service over gRPC.
type client struct {
	jobs    rpc.JobServiceClient
	scans   rpc.ScanServiceClient
	decks   rpc.DeckServiceClient
	results rpc.ResultServiceClient
	about   rpc.ServerServiceClient
	// notices is told when the connection is lost.
	notices io.Writer
}

// addServerFlags returns the function that makes the client, once flags have been read.
func addServerFlags(command *cobra.Command) func() (*client, error) {
	flags := command.Flags()
	address := flags.String("server", "", "the service's `URL` (default $LARMOR_SERVER or http://"+defaultAddress+")")
	tokenFile := flags.String("token-file", "", "the `FILE` that holds your token (default: the token in $LARMOR_TOKEN)")
	authority := flags.String("ca-cert", "", "trust the certificates in this PEM `FILE` (default $LARMOR_CA_CERT or the system's)")
	return func() (*client, error) {
		named := cmp.Or(*address, os.Getenv("LARMOR_SERVER"))
		link, err := parseServer(cmp.Or(named, defaultAddress))
		if err != nil {
			return nil, err
		}
		token, err := readToken(*tokenFile)
		if err != nil {
			return nil, err
		}
		if token != "" && link.Scheme == "http" && !server.IsLoopback(link.Host) {
			return nil, badInput("%s has no TLS, so your token would cross the network in the clear: use https://", link)
		}
		transport, err := newTransport(cmp.Or(*authority, os.Getenv("LARMOR_CA_CERT")))
		if err != nil {
			return nil, err
		}
		// Whoever names a service and has a token for it means to use it, whatever account it runs as.
		if isMeant := named != "" && token != ""; !isMeant && link.Scheme == "http" && server.IsLoopback(strings.ToLower(link.Host)) {
			transport.DialContext = ownListenersOnly(transport.DialContext)
		}
		web := bearer{transport, token}
		return &client{
			jobs:    rpc.NewJobServiceClient(web, link.String(), connect.WithGRPC()),
			scans:   rpc.NewScanServiceClient(web, link.String(), connect.WithGRPC()),
			decks:   rpc.NewDeckServiceClient(web, link.String(), connect.WithGRPC()),
			results: rpc.NewResultServiceClient(web, link.String(), connect.WithGRPC()),
			about:   rpc.NewServerServiceClient(web, link.String(), connect.WithGRPC()),
			notices: command.ErrOrStderr(),
		}, nil
	}
}

// parseServer takes a bare HOST:PORT to have TLS unless it is this machine.
func parseServer(address string) (*url.URL, error) {
	if address = strings.TrimRight(strings.TrimSpace(address), "/"); !strings.Contains(address, "://") {
		scheme := "https://"
		if server.IsLoopback(address) {
			scheme = "http://"
		}
		address = scheme + address
	}
	link, err := url.Parse(address)
	if err != nil || !isWebURL(link) {
		return nil, badInput("%q is not a service's URL, such as http://%s", address, defaultAddress)
	}
	return link, nil
}

func readToken(file string) (string, error) {
	token := os.Getenv("LARMOR_TOKEN")
	if file != "" {
		text, err := os.ReadFile(file)
		if err != nil {
			return "", withStatus(statusBadInput, err)
		}
		token = string(text)
	}
	// A Windows shell saves a command's output as UTF-16.
	token, _, _ = transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), token) // it replaces what it cannot decode
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(character rune) bool { return character <= ' ' || character > '~' }) {
		return "", badInput("a token is one word, as `larmor token create` printed it")
	}
	return token, nil
}

func newTransport(authorityFile string) (*http.Transport, error) {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		Protocols:           new(http.Protocols),
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
	transport.Protocols.SetHTTP2(true)
	transport.Protocols.SetUnencryptedHTTP2(true)
	if authorityFile == "" {
		return transport, nil
	}
	text, err := os.ReadFile(authorityFile)
	if err != nil {
		return nil, withStatus(statusBadInput, err)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
	if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(text) {
		return nil, badInput("%s holds no PEM certificate", authorityFile)
	}
	return transport, nil
}

// bearer sends requests with the token. It follows no redirect, which would take the token elsewhere.
type bearer struct {
	transport http.RoundTripper
	token     string
}

func (b bearer) Do(request *http.Request) (*http.Response, error) {
	if b.token != "" {
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	return b.transport.RoundTrip(request)
}

// persist repeats a call that is safe to repeat, for as long as a service takes to restart. The call
// reports whether it got anywhere; until one has, an absent service is an error at once.
func (c *client) persist(ctx context.Context, call func() (progressed bool, err error)) error {
	const patience, pause = 5 * time.Minute, 500 * time.Millisecond
	var lost time.Time
	for {
		progressed, err := call()
		if err == nil || ctx.Err() != nil || !isLostConnection(err) {
			return err
		}
		if progressed {
			lost = time.Now()
			fmt.Fprintln(c.notices, "The connection to the service was lost. Trying again…")
		}
		if time.Since(lost) > patience {
			return withStatus(statusUnavailable, err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// isLostConnection also holds for a stream that is cut off, which has no one code.
func isLostConnection(err error) bool {
	code := connect.CodeOf(err)
	return code == connect.CodeUnavailable || (errors.As(err, new(*connect.Error)) && !connect.IsWireError(err) && code != connect.CodePermissionDenied)
}

// showWarnings passes on what the service wants its users to know.
func (c *client) showWarnings(ctx context.Context) {
	described, _ := c.about.GetServer(ctx, &v1.GetServerRequest{}) // the command's own call reports an error
	for _, warning := range described.GetWarnings() {
		fmt.Fprintln(c.notices, "warning:", plain(warning))
	}
}

// receive opens a stream and hands over its messages, until it ends or take returns an error.
func receive[Request, Response any](ctx context.Context, open func(context.Context, *Request) (*connect.ServerStreamForClient[Response], error),
	request *Request, take func(*Response) error,
) (progressed bool, err error) {
	// Closing a stream reads it to its end, unless it has been cancelled.
	ctx, cancel := context.WithCancel(ctx)
	stream, err := open(ctx, request)
	if err != nil {
		cancel()
		return false, err
	}
	defer stream.Close()
	defer cancel()
	for stream.Receive() {
		if err := take(stream.Msg()); err != nil {
			return true, err
		}
		progressed = true
	}
	return progressed, stream.Err()
}

// action is what a command does with a job or a scan. It is given its name, and the further operands.
type action func(service *client, name string, args []string) error

// jobCommand makes a command whose first operand is a job's id.
func jobCommand(command *cobra.Command, run action) *cobra.Command {
	return jobOrScanCommand(command, run, func(_ *client, name string, _ []string) error {
		return badInput("%s takes a job, not a scan: `larmor get %s` lists its points' jobs", command.Name(), name)
	})
}

// jobOrScanCommand makes a command whose first operand is the id of either.
func jobOrScanCommand(command *cobra.Command, onJob, onScan action) *cobra.Command {
	newClient := addServerFlags(command)
	if command.Args == nil {
		command.Args = operands("ID")
	}
	command.ValidArgsFunction = func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return completeDirectory(command, args, typed)
		}
		return recentJobs(command.Context(), newClient, typed), cobra.ShellCompDirectiveNoFileComp
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		typed := strings.ToLower(strings.TrimSpace(args[0]))
		id := strings.TrimPrefix(typed, job.Name(""))
		run, name := onJob, job.Name(id)
		if scanID := strings.TrimPrefix(typed, scan.Name("")); scan.IsID(scanID) {
			run, name = onScan, scan.Name(scanID)
		} else if err := job.CheckID(id); err != nil {
			return withStatus(statusBadInput, err)
		}
		service, err := newClient()
		if err != nil {
			return err
		}
		return run(service, name, args[1:])
	}
	return command
}

// recentJobs completes an id, or offers nothing if the service does not answer quickly.
func recentJobs(ctx context.Context, newClient func() (*client, error), typed string) []string {
	service, err := newClient()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	page, _ := service.jobs.ListJobs(ctx, &v1.ListJobsRequest{Filter: fmt.Sprintf("id : %q", typed)})
	var offers []string
	for _, listed := range page.GetJobs() {
		offers = append(offers, listed.GetId()+"\t"+plain(listed.GetDisplayName()))
	}
	scans, _ := service.scans.ListScans(ctx, &v1.ListScansRequest{})
	for _, listed := range scans.GetScans() {
		if strings.HasPrefix(listed.GetId(), typed) {
			offers = append(offers, listed.GetId()+"\t"+plain(listed.GetDisplayName()))
		}
	}
	return offers
}
