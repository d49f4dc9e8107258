package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"kept/ledgerd/internal/coder/hookcall"
	"kept/ledgerd/internal/daemon/datadir"
)

// programsFolder, in the data directory, has the kept-hook that the hooks run and the ledgerd that it starts. They are
// copies, so that neither the clone nor the tarball is needed afterwards.
const programsFolder = "bin"

// Programs is a ledgerd, and the kept-hook that lies beside it.
type Programs struct{ ledgerd, hook string }

// OwnPrograms returns those of the running ledgerd.
func OwnPrograms() (Programs, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	own := Programs{ledgerd: self, hook: filepath.Join(filepath.Dir(self), hookcall.Program)}
	if _, missing := os.Stat(own.hook); err == nil && missing != nil {
		err = fmt.Errorf("this ledgerd has no %s beside it: run `make install` in a checkout, or `npx ./kept-*.tgz connect`", hookcall.Program)
	}
	return own, err
}

// CopyTo puts them in a data directory, and returns the path of the hook's program there.
func (p Programs) CopyTo(dir datadir.Dir) (hook string, err error) {
	folder := dir.Path(programsFolder)
	hook = filepath.Join(folder, hookcall.Program)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	return hook, errors.Join(copyProgram(p.ledgerd, filepath.Join(folder, "ledgerd")), copyProgram(p.hook, hook))
}

func copyProgram(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return renameio.WriteFile(to, content, 0o700, renameio.WithTempDir(filepath.Dir(to)))
}
