package queue

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// findUnrecorded notes, and logs, the run folders that are no job's.
func (q *Queue) findUnrecorded(ctx context.Context) error {
	entries, err := os.ReadDir(q.Runs)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "lost+found" {
			q.unrecorded = append(q.unrecorded, name)
		}
	}
	if q.unrecorded = q.Unrecorded(); len(q.unrecorded) > 0 {
		q.Log.WarnContext(ctx, q.DescribeUnrecorded(q.unrecorded), "folders", q.unrecorded)
	}
	return nil
}

// Unrecorded returns the run folders that were no job's when the queue was opened, and are still there and no job's.
func (q *Queue) Unrecorded() []string {
	if len(q.unrecorded) == 0 {
		return nil
	}
	recorded := q.Store.IDs()
	return slices.DeleteFunc(slices.Clone(q.unrecorded), func(name string) bool {
		return recorded[name] || q.isSighted(name) || q.isGone(name)
	})
}

// isGone reports whether there is nothing where the run directory of the job id belongs.
func (q *Queue) isGone(id string) bool {
	_, err := os.Lstat(string(q.Directory(id)))
	return errors.Is(err, fs.ErrNotExist)
}

// DescribeUnrecorded tells a user of such folders.
func (q *Queue) DescribeUnrecorded(names []string) string {
	const mostNamed = 20
	list := strings.Join(names[:min(len(names), mostNamed)], ", ")
	if len(names) > mostNamed {
		list += fmt.Sprintf(" and %d more", len(names)-mostNamed)
	}
	text := fmt.Sprintf("The database has no record of these run folders in %s: %s. They are kept until you move or remove them.", q.Runs, list)
	if rescue := q.Store.LatestRescue(); rescue != "" {
		text += " The data folder has a copy of an earlier database, " + rescue + ", which may have their jobs."
	}
	return strings.ToValidUTF8(text, "?")
}
