package fleet

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/host/testbed"
)

const (
	phone      = "15550100777"
	directChat = "agent:main:whatsapp:direct:+" + phone
)

// workInDirectChat reports one turn that does some work, and returns its commitment.
func workInDirectChat(t *testing.T, d *testbed.Daemon) (id string) {
	id = uuid.NewString()
	events := []wire.Event{
		{Kind: wire.ToolRequested, Opens: true, Seen: wire.Seen{Tool: "exec", Call: "1", Work: true, Run: "from-" + phone}},
		{Kind: wire.ToolCompleted, Seen: wire.Seen{Tool: "exec", Call: "1", Work: true, Outcome: observed.OK}},
		{Kind: wire.TurnCompleted, Seen: wire.Seen{Outcome: observed.OK, Session: directChat + ":heartbeat"}},
	}
	for i := range events {
		e := &events[i]
		e.Seq, e.Turn, e.Agent, e.Conversation = uint64(i+1), id, "main", directChat
	}
	batch := wire.Batch{Gateway: id, Boot: "b", Protocol: wire.Protocol, Events: events}
	testbed.Check(t, post(t.Context(), d.URL+wire.BatchPath, d.AgentToken(t), batch, &wire.Ack{}))
	return id
}

func TestAConversationKeepsItsNameAndItsStandInWhereverTheLedgerGoes(t *testing.T) {
	first, backup := testbed.StartDaemon(t), filepath.Join(t.TempDir(), "backup")
	ids := []string{workInDirectChat(t, first)}
	first.Run(t, "backup", backup)

	d, f := testbed.NewDaemon(t, ""), &fleet{url: testbed.StartPostgres(t).NewDatabase(t)}
	d.Run(t, "restore", backup)
	testbed.Check(t, os.Remove(filepath.Join(d.Dir, "signing.key")))
	d.Start(t, "--accept-loss")
	ids = append(ids, workInDirectChat(t, d))
	d.Stop(t)
	d.Run(t, "migrate", f.url)
	d.Start(t)
	f.daemons = append(f.daemons, d)
	second := f.join(t)
	ids = append(ids, workInDirectChat(t, second))
	second.Run(t, "rebuild")

	for _, id := range ids {
		equal(t, "conversation", d.Commitment(t, id).Conversation, directChat)
		equal(t, "the receipt has the phone number", strings.Contains(d.Run(t, "receipt", id), phone), false)
	}
	equal(t, "the export has the phone number", strings.Contains(second.Run(t, "export"), phone), false)
	equal(t, "stand-ins", testbed.SQL(t, f.url, "SELECT count(DISTINCT kept.field(value, 'conversation')) FROM kept.entries"), "1")
	equal(t, "in SQL", testbed.SQL(t, f.url, "SELECT DISTINCT conversation FROM kept.log WHERE kind = 'tool.completed'"), directChat)

	t.Run("until the last of its work is erased", func(t *testing.T) {
		admin := regexp.MustCompile(`//\w+@`).ReplaceAllString(f.url, "//postgres@") // only a superuser reads the server's files
		holding := func() (files []string) {
			testbed.SQL(t, admin, "CHECKPOINT")
			paths := testbed.SQL(t, f.url, "SELECT pg_relation_filepath(oid) FROM pg_class WHERE relnamespace = 'kept'::regnamespace AND relkind IN ('r', 'i')")
			for path := range strings.FieldsSeq(paths) {
				if testbed.SQL(t, admin, fmt.Sprintf("SELECT position('%s' IN pg_read_binary_file('%s')) > 0", phone, path)) == "t" {
					files = append(files, path)
				}
			}
			return files
		}
		for i, id := range ids {
			equal(t, "some file has the phone number", holding() != nil, true)
			said := d.Run(t, "erase", "--yes", id)
			equal(t, "erase says that the name stays", strings.Contains(said, "still stored"), i < len(ids)-1)
		}
		equal(t, "files with the phone number", fmt.Sprint(holding()), "[]")
		equal(t, "conversation", second.Commitment(t, ids[0]).Conversation, "[erased]")
		second.Run(t, "verify")
	})
}
