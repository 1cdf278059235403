package api

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"

	"connectrpc.com/connect"

	"larmor/services/internal/job"
	"larmor/services/internal/rundir"
)

// DownloadFile serves /download/jobs/{id}/{file}, with ranges.
func (s Jobs) DownloadFile(w http.ResponseWriter, r *http.Request) {
	found, err := findJob(r.Context(), s.Queue, job.Name(r.PathValue("id")))
	if err != nil {
		refuse(w, r, err)
		return
	}
	file, err := s.Queue.Directory(found.GetId()).Open(r.PathValue("file"))
	if err != nil {
		refuse(w, r, err)
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		refuse(w, r, err)
		return
	}
	asAttachment(w, path.Base(r.PathValue("file")), "application/octet-stream")
	http.ServeContent(w, r, "", info.ModTime(), file)
}

// DownloadArchive serves /download/jobs/{archive}, where archive is "{id}.zip".
func (s Jobs) DownloadArchive(w http.ResponseWriter, r *http.Request) {
	id, isZip := strings.CutSuffix(r.PathValue("archive"), ".zip")
	if !isZip {
		http.NotFound(w, r)
		return
	}
	if _, err := findJob(r.Context(), s.Queue, job.Name(id)); err != nil {
		refuse(w, r, err)
		return
	}
	dir := s.Queue.Directory(id)
	files, err := dir.List()
	earlier, earlierErr := dir.ListEarlier()
	if err = cmp.Or(err, earlierErr); err == nil && len(files) == 0 {
		err = connect.NewError(connect.CodeNotFound, fmt.Errorf("the run directory of job %s is missing or empty", id))
	}
	if err != nil {
		refuse(w, r, err)
		return
	}
	asAttachment(w, id+".zip", "application/zip")
	archive := zip.NewWriter(w)
	for _, file := range append(rundir.InCopyOrder(files, fs.FileInfo.Name), earlier...) {
		if err := addToArchive(archive, dir, id, file.Name()); err != nil || r.Context().Err() != nil {
			// The browser must see a failed download, not a short archive.
			panic(http.ErrAbortHandler)
		}
	}
	_ = archive.Close() // it fails only if the client has gone
}

func addToArchive(archive *zip.Writer, dir rundir.Dir, folder, name string) error {
	file, err := dir.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // a running solver has renamed it
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// Floating-point numbers hardly compress.
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: folder + "/" + name, Modified: info.ModTime(), Method: zip.Store})
	if err != nil {
		return err
	}
	_, err = io.Copy(entry, io.LimitReader(file, info.Size()))
	return err
}

// asAttachment keeps a browser from showing a user's file as a page of this site.
func asAttachment(w http.ResponseWriter, name, contentType string) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("Cache-Control", "no-store")
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	_ = connect.NewErrorWriter().Write(w, r, toConnect(r.Context(), err))
}
