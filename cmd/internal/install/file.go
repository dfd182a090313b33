package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// behindLinks returns the file that path stands for, which need not exist yet. People keep such files in a repository, behind a link.
func behindLinks(path string) string {
	const mostLinks = 40 // as in Linux; opening the file then reports the loop
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.EvalSymlinks(filepath.Dir(path)) // it holds the link, so it exists
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}

// isReadOnly is asked because a rename would replace such a file all the same.
func isReadOnly(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o200 == 0
}

// replace writes a backup and then renames the new content into place. Both keep the file's mode and owner, since it may hold tokens.
func replace(path string, before, after []byte) (backup string, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	original, err := os.Stat(path)
	if err == nil {
		if backup, err = writeBeside(path, "."+time.Now().Format("20060102")+"-*.bak", before, original); err != nil {
			return "", err
		}
	}
	temporary, err := writeBeside(path, ".*.tmp", after, original)
	if err != nil {
		return "", err
	}
	return backup, os.Rename(temporary, path)
}

// writeBeside makes a file like the original or, if there is none, a private one.
func writeBeside(path, suffix string, content []byte, original fs.FileInfo) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+suffix)
	if err != nil {
		return "", err
	}
	if _, err = file.Write(content); original != nil {
		err = errors.Join(err, copyOwner(file, original), file.Chmod(original.Mode().Perm()))
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(file.Name()) // the write's error is the one to report
	}
	return file.Name(), err
}
