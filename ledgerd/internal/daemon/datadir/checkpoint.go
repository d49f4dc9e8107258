package datadir

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// checkpointSize is one disk sector. Each checkpoint is padded to it, so that a power cut cannot tear one.
const checkpointSize = 512

// CheckpointFile stores the latest checkpoint outside the store, which cannot tell by itself that it has lost its
// end. It is written after each commit and not synced: it may lag behind the store, and is never ahead.
type CheckpointFile struct{ file *os.File }

// LastCheckpoint returns the checkpoint that was written last, or "" if there is none.
func (d Dir) LastCheckpoint() (string, error) {
	text, err := d.Read(Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text + "\n", err
}

// OpenCheckpointFile starts again from a checkpoint.
func (d Dir) OpenCheckpointFile(checkpoint string) (*CheckpointFile, error) {
	if err := d.Write(Checkpoint, pad(checkpoint)[:checkpointSize-1]); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(d.Path(Checkpoint), os.O_WRONLY, 0)
	return &CheckpointFile{file}, err
}

// Write replaces the checkpoint.
func (w *CheckpointFile) Write(checkpoint string) error {
	_, err := w.file.WriteAt([]byte(pad(checkpoint)), 0)
	return err
}

// Close makes the last checkpoint durable.
func (w *CheckpointFile) Close() error {
	return errors.Join(w.file.Sync(), w.file.Close())
}

func pad(checkpoint string) string {
	return checkpoint + strings.Repeat("\n", max(0, checkpointSize-len(checkpoint)))
}
