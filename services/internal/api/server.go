package api

import (
	"context"
	"net/http"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/emptypb"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/auth"
	"larmor/services/internal/queue"
	"larmor/services/internal/version"
)

// Server implements ServerService.
type Server struct {
	Gate       auth.Gate
	Queue      *queue.Queue
	GrafanaURL string
}

// GetServer implements ServerService.
func (s Server) GetServer(ctx context.Context, _ *v1.GetServerRequest) (*v1.Server, error) {
	server := &v1.Server{AuthenticationRequired: !s.Gate.IsPersonal, User: auth.UserOf(ctx)}
	if server.GetUser() == nil {
		return server, nil
	}
	server.Version, server.Executor, server.GrafanaUrl = version.Number, s.Queue.Capacity().Name, s.GrafanaURL
	if machine := s.Queue.Capacity().Machine; machine != nil {
		server.Machine = &v1.Machine{
			Cores: machine.Cores, MemoryBytes: machine.MemoryBytes,
			Gpus: uint32(len(machine.GPUs)), GpuMemoryBytes: machine.GPUMemoryBytes,
		}
	}
	if err := s.Queue.Ready(ctx); err != nil {
		server.Warnings = append(server.Warnings, "The service is not ready: "+err.Error()+".")
	}
	if names := s.Queue.Unrecorded(); len(names) > 0 {
		server.Warnings = append(server.Warnings, s.Queue.DescribeUnrecorded(names))
		for _, name := range names {
			server.UnrecordedRuns = append(server.UnrecordedRuns, strings.ToValidUTF8(name, "?"))
		}
	}
	return server, nil
}

// SignIn implements ServerService.
func (s Server) SignIn(ctx context.Context, request *v1.SignInRequest) (*v1.User, error) {
	if s.Gate.IsPersonal {
		return auth.UserOf(ctx), nil
	}
	user, err := auth.Verify(ctx, s.Gate.Tokens, request.GetToken())
	if err == nil {
		setCookie(ctx, s.Gate.Cookie(request.GetToken()))
	}
	return user, err
}

// SignOut implements ServerService.
func (s Server) SignOut(ctx context.Context, _ *v1.SignOutRequest) (*emptypb.Empty, error) {
	setCookie(ctx, s.Gate.Cookie(""))
	return &emptypb.Empty{}, nil
}

func setCookie(ctx context.Context, cookie *http.Cookie) {
	if call, ok := connect.CallInfoForHandlerContext(ctx); ok {
		call.ResponseHeader().Add("Set-Cookie", cookie.String())
	}
}
