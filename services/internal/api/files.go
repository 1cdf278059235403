package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "larmor/services/gen/larmor/v1"
)

const fileChunkBytes = 128 << 10

// ListFiles implements JobService.
func (s Jobs) ListFiles(ctx context.Context, request *v1.ListFilesRequest) (*v1.ListFilesResponse, error) {
	found, err := findJob(ctx, s.Queue, request.GetParent())
	if err != nil {
		return nil, err
	}
	dir := s.Queue.Directory(found.GetId())
	files, err := dir.List()
	earlier, earlierErr := dir.ListEarlier()
	return &v1.ListFilesResponse{Files: describeFiles(files), EarlierFiles: describeFiles(earlier)}, cmp.Or(err, earlierErr)
}

func describeFiles(files []fs.FileInfo) (described []*v1.File) {
	for _, file := range files {
		described = append(described, &v1.File{Filename: file.Name(), SizeBytes: file.Size(), UpdateTime: timestamppb.New(file.ModTime())})
	}
	return described
}

// ReadFile implements JobService.
func (s Jobs) ReadFile(ctx context.Context, request *v1.ReadFileRequest, stream *connect.ServerStream[v1.ReadFileResponse]) error {
	if request.GetOffset() < 0 || request.GetLimit() < 0 {
		return invalid("offset and limit cannot be negative")
	}
	found, err := findJob(ctx, s.Queue, request.GetParent())
	if err != nil {
		return err
	}
	file, err := s.Queue.Directory(found.GetId()).Open(request.GetFilename())
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	length := info.Size() - request.GetOffset()
	if length < 0 {
		return connect.NewError(connect.CodeOutOfRange, errors.New("offset is beyond the end of the file"))
	}
	if request.GetLimit() > 0 {
		length = min(length, request.GetLimit())
	}
	part, chunk := io.NewSectionReader(file, request.GetOffset(), length), make([]byte, min(length, fileChunkBytes))
	for ctx.Err() == nil {
		count, err := part.Read(chunk)
		if count > 0 {
			if err := stream.Send(&v1.ReadFileResponse{Data: chunk[:count]}); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}
