// Package events reads the events.jsonl of a run directory. The file only grows, so a byte offset
// is a cursor that stays valid for ever.
package events

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/rundir"
)

const (
	// batchBytes bounds the memory that each of many readers holds.
	batchBytes = 64 << 10
	// blockBytes is enough to keep several cores busy.
	blockBytes = 2 << 20
	// A longer line is not the solver's, and is skipped.
	maxLineBytes = 1 << 20
)

// Read returns a batch of the events from offset on, and the offset after them. That equals offset
// only when there is nothing more yet. A last line with no end is left for later, a line that is not
// an event is skipped, and a missing file has no events.
func Read(dir rundir.Dir, offset int64) ([]*v1.Event, int64, error) {
	return read(dir, offset, batchBytes)
}

// ReadBlock is Read for one who has a whole run to catch up with. It is faster, and takes more memory.
func ReadBlock(dir rundir.Dir, offset int64) ([]*v1.Event, int64, error) {
	return read(dir, offset, blockBytes)
}

func read(dir rundir.Dir, offset, enoughBytes int64) ([]*v1.Event, int64, error) {
	file, err := dir.Open(rundir.EventsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, offset, nil
	} else if err != nil {
		return nil, offset, err
	}
	defer file.Close()

	lines := bufio.NewReaderSize(io.NewSectionReader(file, offset, math.MaxInt64-offset), batchBytes/4)
	var texts [][]byte
	next := offset
	for next-offset < enoughBytes {
		line, length, err := readLine(lines)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, offset, err
		}
		if isStillArriving(line, lines) {
			break
		}
		next += length
		texts = append(texts, line)
	}
	return decodeAll(texts), next, nil
}

// isStillArriving is true of a last line with zeros in it. On NFS, the end of what another node is
// writing can reach the server before the beginning.
func isStillArriving(line []byte, rest *bufio.Reader) bool {
	if bytes.IndexByte(line, 0) < 0 {
		return false
	}
	_, err := rest.Peek(1)
	return err != nil
}

// readLine returns a whole line, or nothing of one that is too long, and its length in the file.
func readLine(lines *bufio.Reader) (line []byte, length int64, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if length += int64(len(part)); length <= maxLineBytes {
			line = append(line, part...)
		} else {
			line = nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, length, err
		}
	}
}

// Scan calls visit with every event from offset on, and returns the offset after them.
func Scan(dir rundir.Dir, offset int64, visit func(*v1.Event)) (int64, error) {
	for {
		batch, next, err := Read(dir, offset)
		if err != nil || next == offset {
			return offset, err
		}
		for _, event := range batch {
			visit(event)
		}
		offset = next
	}
}

// End returns the offset after the last whole line.
func End(dir rundir.Dir) (int64, error) {
	size, err := dir.Size(rundir.EventsFile)
	if err != nil || size == 0 {
		return 0, err
	}
	file, err := dir.Open(rundir.EventsFile)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	for _, length := range []int64{4 << 10, maxLineBytes} {
		tail := make([]byte, min(size, length))
		start := size - int64(len(tail))
		if _, err := file.ReadAt(tail, start); err != nil {
			return 0, err
		}
		if last := bytes.LastIndexByte(tail, '\n'); last >= 0 || start == 0 {
			return start + int64(last) + 1, nil
		}
	}
	return size, nil
}
