package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/daemon"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/scratch"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/serve/api"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

type verifyCmd struct {
	File       string   `arg:"" optional:"" help:"A receipt, an export or an archive; - is standard input. With none, the whole ledger."`
	Key        string   `help:"The ledger's public key, as status shows it, or a file that holds it (the data directory's)." placeholder:"KEY"`
	Checkpoint []string `help:"A file or a text, such as an old digest or heartbeat, with a checkpoint that the ledger must extend. Repeatable." placeholder:"FILE" sep:"none"`
}

func (verifyCmd) Help() string {
	return "It exits 1 on damage, and 3 if the disk has no room for the check. A file needs no daemon and, with --key, no data directory.\n\n" +
		examples("ledgerd verify", "ledgerd verify --checkpoint old-digest.txt",
			"ledgerd verify receipt.json --key kept/name+1a2b3c4d+AbC…")
}

func (c *verifyCmd) Run(a *app) error {
	verified, err := c.verify(a)
	if err != nil && a.JSON {
		return errors.Join(a.printJSON(map[string]any{"verified": false, "error": err.Error()}), err, errSaid)
	}
	if err != nil {
		return fmt.Errorf("not verified: %w", err)
	}
	return a.result(struct {
		OK bool `json:"verified"`
		proof.Verified
	}{true, verified}, func() { a.printVerified(verified) })
}

func (c *verifyCmd) verify(a *app) (v proof.Verified, err error) {
	check := proof.Check{Key: textOrFile(c.Key), Scratch: scratch.In(a.dir)}
	for _, given := range c.Checkpoint {
		found := ledger.FindCheckpoints(textOrFile(given))
		if found == nil {
			return v, fmt.Errorf("--checkpoint: %s is neither a checkpoint nor a file with one; a digest ends with one, and a heartbeat is one",
				display.Quote(given, 60))
		}
		check.Checkpoints = append(check.Checkpoints, found...)
	}
	if c.File != "" {
		return c.verifyFile(a, check)
	}
	var done func()
	check.Progress, done = percent("Verifying")
	defer done()
	running, err := a.client()
	if err == nil {
		return a.verifyThrough(running, check)
	}
	if !errors.Is(err, client.ErrDown) {
		return v, err
	}
	settings, err := a.config()
	if err != nil {
		return v, err
	}
	return daemon.Verify(a.ctx, a.dir, settings, check)
}

func textOrFile(given string) string {
	if text, err := datadir.ReadText(given); err == nil {
		return text
	}
	return strings.TrimSpace(given)
}

func (c *verifyCmd) verifyFile(a *app, check proof.Check) (v proof.Verified, err error) {
	file, err := openInput(c.File)
	if err != nil {
		return v, err
	}
	defer file.Close()
	if check.Key == "" {
		if check.Key, err = a.publicKey(); err != nil {
			return v, err
		}
	}
	_, done := progress("Verifying")
	defer done()
	return proof.VerifyFile(file, check.Key, check.Checkpoints)
}

func openInput(name string) (*os.File, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	return os.Open(name)
}

func (a *app) publicKey() (string, error) {
	if a.URL != "" || a.dir.Claimed() { // a flag may have given it another key file
		status, err := get[report.Status](a, "/v1/status")
		return status.Key, err
	}
	settings, err := a.config()
	if err != nil {
		return "", err
	}
	return daemon.PublicKey(a.dir, settings)
}

func (a *app) verifyThrough(c *client.Client, check proof.Check) (v proof.Verified, err error) {
	body, err := c.Open(a.ctx, http.MethodPost, "/v1/verify", api.VerifyRequest{Key: check.Key, Checkpoints: check.Checkpoints})
	if err != nil {
		return v, err
	}
	defer body.Close()
	for lines := json.NewDecoder(body); ; {
		var line api.VerifyLine
		switch err := lines.Decode(&line); {
		case err != nil:
			return v, fmt.Errorf("the daemon did not finish the check: %w", err)
		case line.Damage != "":
			return v, errors.New(line.Damage)
		case line.Unfinished != "":
			return v, fmt.Errorf("%w: %s", proof.ErrUnfinished, line.Unfinished)
		case line.Verified != nil:
			return *line.Verified, nil
		}
		check.Progress(line.Progress)
	}
}

func (a *app) printVerified(v proof.Verified) {
	name, _, _ := strings.Cut(v.Key, "+")
	switch v.Kind {
	case "receipt":
		a.say("Verified: commitment %s was %s when ledger %s had %s.", v.Commitment, v.State, name, display.Count(v.Size, "entry"))
		var rows [][]string
		for _, step := range v.Steps {
			rows = append(rows, stepRow(report.Line{Entry: step.Entry, Content: step.Content, Says: wording.Entry(&step.Entry)}, time.Local))
		}
		a.table(rows, false)
	case "export":
		a.say("Verified: the export is all %s of ledger %s, against %s.", display.Count(v.Size, "entry"), name, display.Count(v.Checkpoints, "checkpoint"))
	case "archive":
		a.say("Verified: the archive has %s of ledger %s, against %s.", display.Count(v.Size-v.Omitted, "entry"), name, display.Count(v.Checkpoints, "checkpoint"))
	default:
		views := " and its views"
		if v.ViewsPending {
			views = ", whose views the next start rebuilds"
		}
		a.say("Verified: all %s of ledger %s%s, against %s.", display.Count(v.Size, "entry"), name, views, display.Count(v.Checkpoints, "checkpoint"))
	}
	if v.Omitted > 0 && v.Kind != "archive" {
		a.say("Pruned, as the ledger itself records: %s.", display.Count(v.Omitted, "entry"))
	}
	if v.Absent > 0 {
		a.say("Erased, or left out of a receipt: %s.", display.Count(v.Absent, "text"))
	}
}
