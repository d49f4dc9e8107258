package faults

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kept/host/testbed"
)

// holding returns the files under dir in which text appears.
func holding(t *testing.T, dir, text string) (files []string) {
	testbed.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) { // what has just gone holds nothing
			files = append(files, filepath.Base(path))
		}
		return nil
	}))
	return files
}

func TestEraseLeavesTheTextInNoFile(t *testing.T) {
	t.Parallel()
	ntfy, dice := testbed.StartNtfy(t), dice(t)
	d := testbed.NewDaemon(t, alertTo(ntfy)+"[[gate]]\npattern = \"wired\"")
	d.Start(t)
	fill(t, d, 3<<20)
	spared := words(dice, 24)
	d.Run(t, "ask", "main", spared)

	var took time.Duration
	interrupted := 0
	for round := range form(4, 60) {
		// The secret is in a task, a note, a reason and an outcome; in a table and in a log.
		secret, mcp := words(dice, 24), d.MCP(t)
		id := mcp.Call(t, "casehub_create_workitem", object{"agentId": "ann", "assignee": "ann", "description": secret, "deadline": "1d"})["workitemId"].(string)
		mcp.Call(t, "casehub_checkpoint", object{"agentId": "ann", "commitmentId": id, "note": secret})
		d.Stop(t)
		d.Start(t)
		d.MCP(t).Call(t, "casehub_done", object{"agentId": "ann", "commitmentId": id, "outcome": "wired " + secret})
		d.Run(t, "deny", id, secret)
		needWords(t, holding(t, d.Dir, secret), ".sst", ".mem")

		c, began, answered := operator(t, d), time.Now(), make(chan error, 1)
		go func() {
			_, err := c.post("/v1/commitments/"+id+"/erase", nil)
			answered <- err
		}()
		switch {
		case round == 0:
			testbed.Check(t, <-answered)
			took = time.Since(began)
		case interrupted == 0: // aim at the copy, so that no run passes without a kill in the middle
			for _, err := os.Stat(filepath.Join(d.Dir, "store.next")); err != nil && len(answered) == 0; {
				_, err = os.Stat(filepath.Join(d.Dir, "store.next"))
			}
		default:
			time.Sleep(time.Duration(dice.Int64N(int64(took * 5 / 4))))
		}
		if round > 0 {
			d.Restart(t)
			switch err, recorded := <-answered, strings.Contains(d.Run(t, "log", "--all", "--json", "--kind", "commitment.erased"), id); {
			case err == nil:
			case recorded:
				interrupted++
			default: // it died before it began, and the operator saw the command fail
				d.Run(t, "erase", "--yes", id)
			}
		}
		if files := holding(t, d.Dir, secret); files != nil {
			t.Fatalf("in round %d, the text is still in %v", round, files)
		}
	}
	if interrupted == 0 || holding(t, d.Dir, spared) == nil {
		t.Fatalf("%d erasures were interrupted, and another commitment's text is in %v", interrupted, holding(t, d.Dir, spared))
	}
	d.Run(t, "verify")
	t.Logf("%d erasures were interrupted, and finished at the next start", interrupted)
}
