package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

var findRoot = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
})

// Root returns the path of elem within the repository.
func Root(t T, elem ...string) string {
	t.Helper()
	dir, err := findRoot()
	Check(t, err)
	return filepath.Join(strings.TrimSpace(string(dir)), filepath.Join(elem...))
}

// Path returns a PATH on which the pinned tools come first, and on which the user's service manager is out of reach.
func Path(t T) string {
	t.Helper()
	return Root(t, "host/testbed/noservice") + ":" + Root(t, ".tools/node_modules/.bin") + ":" + Root(t, ".tools/conda/bin") + ":" + os.Getenv("PATH")
}

// Tool returns the first program of that name on [Path].
func Tool(t T, name string) string {
	t.Helper()
	skipIfShort(t)
	for _, dir := range filepath.SplitList(Path(t)) {
		if file, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return file
		}
	}
	t.Fatalf("%s is neither in .tools nor on PATH: `make test` installs the pinned tools", name)
	return ""
}

// Command prepares a run of a [Tool], which will find the other pinned tools on its PATH.
func Command(t T, name string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Tool(t, name), args...)
	cmd.Env = append(os.Environ(), "PATH="+Path(t))
	return cmd
}

// Output runs cmd and returns its standard output. The test fails unless it exits 0.
func Output(t T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// Ledgerd returns the ledgerd program, built from the sources as they are now.
func Ledgerd(t T) string {
	t.Helper()
	build(t, "bin/ledgerd")
	return Root(t, "bin/ledgerd")
}

// Programs returns the test's own folder with ledgerd and kept-hook, as an install has them side by side.
func Programs(t T) string {
	t.Helper()
	dir := t.TempDir()
	for _, program := range []string{"bin/ledgerd", "bin/kept-hook"} {
		build(t, program)
		Output(t, exec.Command("cp", Root(t, program), dir))
	}
	return dir
}

// Plugin returns the test's own copy of the OpenClaw plugin, built from the sources as they are now.
func Plugin(t T) string {
	t.Helper()
	build(t, "build")
	dir := filepath.Join(t.TempDir(), "kept")
	defer lockBuild(t)()
	Check(t, os.CopyFS(dir, os.DirFS(Root(t, "dist/plugin"))))
	return dir
}

var builds sync.Map // make target to func() error

// build makes a target once in each process, unless make has built everything before it started the tests.
func build(t T, target string) {
	t.Helper()
	if os.Getenv("KEPT_BUILT") != "" {
		return
	}
	cmd := Command(t, "make", "-C", Root(t), target)
	once, _ := builds.LoadOrStore(target, sync.OnceValue(func() error {
		defer lockBuild(t)()
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("make %s: %w\n%s", target, err, out)
		}
		return nil
	}))
	Check(t, once.(func() error)())
}

// lockBuild keeps the test processes of other packages out of bin and dist.
func lockBuild(t T) (unlock func()) {
	t.Helper()
	Check(t, os.MkdirAll(Root(t, ".tools"), 0o750))
	lock := flock.New(Root(t, ".tools/build.lock"))
	Check(t, lock.Lock())
	return func() { _ = lock.Close() }
}
