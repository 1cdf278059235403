package download

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// differs reports whether there is something at old that is not a copy of the file fresh.
func differs(old, fresh string) bool {
	ofOld, oldErr := os.Stat(old)
	ofFresh, freshErr := os.Stat(fresh)
	return exists(old) && (oldErr != nil || freshErr != nil || ofOld.Size() != ofFresh.Size() || !begins(fresh, old))
}

// begins reports whether the file whole begins with all of part, which may be absent.
func begins(whole, part string) bool {
	info, err := os.Stat(part)
	if err != nil || !info.Mode().IsRegular() {
		return !exists(part)
	}
	ofPart, partErr := hashStart(part, info.Size())
	ofWhole, wholeErr := hashStart(whole, info.Size())
	return partErr == nil && wholeErr == nil && bytes.Equal(ofPart, ofWhole)
}

func hashStart(path string, length int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.CopyN(hash, file, length)
	return hash.Sum(nil), err
}
