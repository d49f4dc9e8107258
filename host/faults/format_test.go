package faults

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/host/testbed"
)

// What each release's ledger leaves unfinished.
const (
	gatedTask    = "wire the rent"
	openCaseTask = "hire a gardener"
)

// release is one folder of fixtures/format.
type release string

func (r release) path(name string) string { return filepath.Join(string(r), name) }

func (r release) read(t *testing.T, name string) string {
	text, err := os.ReadFile(r.path(name))
	testbed.Check(t, err)
	return string(text)
}

// data returns a copy of the release's data directory, with its settings and an address that is free.
func (r release) data(t *testing.T) *testbed.Daemon {
	dir := t.TempDir()
	testbed.Check(t, os.CopyFS(dir, os.DirFS(r.path("data"))))
	return testbed.NewDaemonIn(t, dir, r.read(t, "data/ledgerd.toml"))
}

func TestEveryReleasesFilesOpen(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob(testbed.Root(t, "fixtures/format/[0-9]*"))
	if len(folders) == 0 {
		t.Fatal("fixtures/format has no release")
	}
	for _, folder := range folders {
		r := release(folder)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			nowhere, key := testbed.NewDaemon(t, ""), r.path("public.key")
			needWords(t, nowhere.Run(t, "verify", r.path("receipt.json"), "--key", key), "Verified", "FULFILLED")
			needWords(t, nowhere.Run(t, "verify", r.path("export.jsonl"), "--key", key), "Verified", "Erased")
			nowhere.Run(t, "restore", r.path("backup.gz"))
			nowhere.Configure(t, r.read(t, "data/ledgerd.toml"))
			r.goesOn(t, nowhere)

			d := r.data(t)
			d.Run(t, "verify", "--key", key)
			r.goesOn(t, d)
		})
	}
}

// goesOn wants the old ledger whole, meaning what it meant, and able to finish what it had begun.
func (r release) goesOn(t *testing.T, d *testbed.Daemon) {
	t.Helper()
	d.Start(t)
	_, then, _ := strings.Cut(r.read(t, "export.jsonl"), "\n")
	if _, now, _ := strings.Cut(d.Run(t, "export"), "\n"); !strings.HasPrefix(now, then) {
		t.Fatal("the ledger does not begin with the entries and texts that were exported")
	}
	var listed []testbed.Commitment
	testbed.Check(t, json.Unmarshal([]byte(r.read(t, "commitments.json")), &listed))
	if now := d.Commitments(t); !slices.Equal(now, listed) {
		t.Fatalf("the commitments are\n%v, and were\n%v", now, listed)
	}
	find := func(task string) string {
		return listed[slices.IndexFunc(listed, func(c testbed.Commitment) bool { return c.Task == task && c.State == "OPEN" })].ID
	}
	d.Run(t, "approve", find(gatedTask))
	d.WaitState(t, find(gatedTask), "FULFILLED")
	d.Run(t, "done", find(openCaseTask))
	needWords(t, d.Run(t, "list", "--agent", "bob"), openCaseTask)
	d.Run(t, "verify", "--key", r.path("public.key"), "--checkpoint", r.path("data/checkpoint"))
	d.Stop(t)
}

func TestEveryReleasesArchiveVerifies(t *testing.T) {
	archives, _ := filepath.Glob(testbed.Root(t, "fixtures/format/*/archive.jsonl"))
	if len(archives) == 0 {
		t.Fatal("fixtures/format has no archive")
	}
	for _, archive := range archives {
		r := release(filepath.Dir(archive))
		needWords(t, testbed.NewDaemon(t, "").Run(t, "verify", archive, "--key", r.path("public.key")), "Verified")
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	r := release(testbed.Root(t, "fixtures/format/1"))
	d := r.data(t)
	testbed.Check(t, os.WriteFile(filepath.Join(d.Dir, "format"), []byte("99\n"), 0o600))
	files := func() map[string]string {
		all := map[string]string{}
		testbed.Check(t, filepath.WalkDir(d.Dir, func(path string, _ os.DirEntry, err error) error {
			content, _ := os.ReadFile(path) // a directory has none
			all[path] = string(content)
			return err
		}))
		return all
	}
	before := files()
	for _, command := range [][]string{{"serve"}, {"serve", "--accept-loss"}, {"start"}, {"verify"}, {"restore", "--yes", r.path("backup.gz")}} {
		needWords(t, fails(t, 1, d.Command(t, command...)), "format 99", "upgrade")
		if after := files(); !maps.Equal(before, after) {
			t.Fatalf("%v changed the directory, which now has %v", command, slices.Sorted(maps.Keys(after)))
		}
	}
}
