package datadir

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// witnessSize is one disk sector. Each checkpoint is padded to it, so that a power cut cannot tear one.
const witnessSize = 512

// Witness keeps the latest checkpoint outside the store, which cannot tell by itself that it has lost its
// end. It is written after each commit and not synced: it may lag behind the store, and is never ahead.
type Witness struct{ file *os.File }

// Witnessed returns the checkpoint that was kept last, or "" if there is none.
func (d Dir) Witnessed() (string, error) {
	text, err := d.Read(Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text + "\n", err
}

// OpenWitness starts again from a checkpoint.
func (d Dir) OpenWitness(checkpoint string) (*Witness, error) {
	if err := d.Write(Checkpoint, pad(checkpoint)[:witnessSize-1]); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(d.Path(Checkpoint), os.O_WRONLY, 0)
	return &Witness{file}, err
}

// Keep replaces the checkpoint.
func (w *Witness) Keep(checkpoint string) error {
	_, err := w.file.WriteAt([]byte(pad(checkpoint)), 0)
	return err
}

// Close makes the last checkpoint durable.
func (w *Witness) Close() error {
	return errors.Join(w.file.Sync(), w.file.Close())
}

func pad(checkpoint string) string {
	return checkpoint + strings.Repeat("\n", max(0, witnessSize-len(checkpoint)))
}
