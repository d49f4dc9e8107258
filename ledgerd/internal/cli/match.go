package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/gateway/mac"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/textfile"
)

type matchCmd struct {
	Seq  int64  `arg:"" help:"The entry's number, as show and log print it."`
	File string `arg:"" optional:"" default:"-" help:"The text; standard input if left out."`
}

func (matchCmd) Help() string {
	return "It exits 1 if the text is not one that the entry saw. Run it where the gateway runs: it needs the plugin's digest.key.\n\n" +
		examples(`echo '{"command": "df -h"}' | ledgerd match 42`, "ledgerd match 41 prompt.txt")
}

type matched struct {
	Matches bool   `json:"matches"`
	What    string `json:"what,omitempty"` // prompt, injected, arguments or result
	Partial bool   `json:"partial,omitempty"`
}

func (c *matchCmd) Run(a *app) error {
	page, err := get[report.LogPage](a, fmt.Sprintf("/v1/log?limit=1&after=%d", c.Seq-1))
	if err != nil {
		return err
	}
	if len(page.Entries) == 0 || page.Entries[0].Seq != c.Seq {
		return fmt.Errorf("the ledger has no entry %d: it was pruned, or is yet to come", c.Seq)
	}
	macs := page.Entries[0].Digests
	if len(macs) == 0 {
		return fmt.Errorf("entry %d, a %s, holds no digest; those of turn.started, tool.requested and tool.completed do", c.Seq, page.Entries[0].Kind)
	}
	key, err := a.dir.Read(datadir.DigestKey)
	if err != nil {
		return fmt.Errorf("the plugin's key is needed (%w); give the plugin's ledgerRoot with --data", err)
	}
	text, err := readInput(c.File)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(macs))
	for _, what := range names {
		if d := macs[what]; mac.Matches([]byte(key), d, text) {
			return a.result(matched{true, what, d.Partial}, func() {
				a.say("Yes: this is the %s that entry %d saw.", what, c.Seq)
				if d.Partial {
					a.say("Only its first %d bytes were recorded, and compared.", d.Size)
				}
			})
		}
	}
	return errors.Join(errSaid, a.result(matched{}, func() { a.say("No: this is not the %s that entry %d saw.", strings.Join(names, " or "), c.Seq) }))
}

func readInput(name string) ([]byte, error) {
	file, err := openInput(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(textfile.Decode(file))
}
