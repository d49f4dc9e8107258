//go:build fixtures

package faults

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
	"kept/host/testbed"
)

var writeRelease = flag.String("write-release", "", "make this folder of fixtures/format, which must not exist")

const fixtureSettings = `timezone = "UTC"
ttl = "3000d"
wakes_per_day = 1

[[gate]]
pattern = "wire"

[[gate]]
pattern = "deploy"
check = ["true"]

[[gate]]
pattern = "publish"
reviewers = ["critic"]

[[budget]]
agent = "main"
per = "month"
tokens = 5000
action = "hold"

[[plan]]
name = "review"
[[plan.stage]]
assignee = "ann"
allow = "3000d"
[[plan.stage]]
assignee = "bob"
allow = "3000d"
`

// author plays a gateway, its agents and their operator.
type author struct {
	client
	t   *testing.T
	d   *testbed.Daemon
	seq uint64
	// conversation is where its turns run, if not in the main one.
	conversation string
}

func TestWriteRelease(t *testing.T) {
	if *writeRelease == "" {
		t.Fatal("name the folder with -write-release, as fixtures/format/README.md shows")
	}
	r := release(testbed.Root(t, "fixtures/format", *writeRelease))
	testbed.Check(t, os.Mkdir(string(r), 0o755))
	d := testbed.NewDaemon(t, fixtureSettings)
	flags := []string{"--grace", "3s", "--digest-at", time.Now().UTC().Add(90 * time.Second).Format("15:04")}
	d.Start(t, flags...)
	a := &author{client: operator(t, d), t: t, d: d}
	a.pruning(r.path("archive.jsonl"))
	proved := a.turns()
	a.lateness(flags)
	a.heldBack(flags)
	a.missedRoutine()
	a.silence()
	earlier := filepath.Join(t.TempDir(), "backup")
	d.Run(t, "backup", earlier)
	d.Stop(t)
	d.Run(t, "restore", "--yes", earlier)
	d.Start(t)
	a.jobs()
	a.troubledJobs()
	a.request()
	a.secondThoughts()
	a.namedChats()
	a.oversight()
	a.failedReview()
	a.acts()
	a.housekeeping()
	a.gatesAndCases() // after the erasure, and so in the log rather than in a table

	var status struct{ Key string }
	d.JSON(t, &status, "status")
	d.Run(t, "backup", r.path("backup.gz"))
	for name, text := range map[string]string{
		"public.key": status.Key + "\n", "receipt.json": d.Run(t, "receipt", proved),
		"export.jsonl": d.Run(t, "export"), "commitments.json": d.Run(t, "list", "--all", "--json"),
	} {
		testbed.Check(t, os.WriteFile(r.path(name), []byte(text), 0o644))
	}
	d.Kill()
	keepSmall(t, d.Dir)
	testbed.Check(t, os.CopyFS(r.path("data"), os.DirFS(d.Dir)))
}

// keepSmall drops what belongs to one run, and the holes at the end of sparse files, which git would fill.
func keepSmall(t *testing.T, dir string) {
	for _, pattern := range []string{"replaced-*", "*lock", "ledgerd.json", "store/LOCK", "store/RESERVE"} {
		paths, _ := filepath.Glob(filepath.Join(dir, pattern))
		for _, path := range paths {
			testbed.Check(t, os.RemoveAll(path))
		}
	}
	for _, pattern := range []string{"*.mem", "*.vlog", "DISCARD"} {
		paths, _ := filepath.Glob(filepath.Join(dir, "store", pattern))
		for _, path := range paths {
			content, err := os.ReadFile(path)
			testbed.Check(t, err)
			testbed.Check(t, os.Truncate(path, int64(len(bytes.TrimRight(content, "\x00"))+64)))
		}
	}
	testbed.Check(t, os.WriteFile(filepath.Join(dir, "ledgerd.toml"), []byte(fixtureSettings), 0o600))
}

func (a *author) report(turn string, events ...wire.Event) {
	a.announce(turn, nil, events...)
}

func (a *author) announce(turn string, calls []wire.Announcement, events ...wire.Event) {
	now := time.Now().UnixMilli()
	for i := range events {
		a.seq++
		e := &events[i]
		e.Seq, e.At, e.Turn, e.Agent, e.Conversation = a.seq, now, turn, "main", cmp.Or(a.conversation, wire.MainConversation("main"))
	}
	_, err := a.post(wire.BatchPath, wire.Batch{Gateway: "home", Boot: "boot", Protocol: wire.Protocol, SentAt: now, Events: events, Announcements: calls})
	testbed.Check(a.t, err)
}

func (a *author) call(tool, agent string, pairs ...string) object {
	args := object{"agentId": agent}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i]] = pairs[i+1]
	}
	return a.d.MCP(a.t).Call(a.t, "casehub_"+tool, args)
}

func (a *author) promise(task string) string {
	return fmt.Sprint(a.call("commit", "ann", "task", task)["commitmentId"])
}

// dueAtOnce has an agent promise work whose deadline is a second away.
func (a *author) dueAtOnce(agent, task string) string {
	return fmt.Sprint(a.call("commit", agent, "task", task, "deadline", "1s")["commitmentId"])
}

func (a *author) recorded(words string) bool {
	return strings.Contains(a.d.Run(a.t, "export"), words)
}

func (a *author) await(words string) {
	testbed.Wait(a.t, words, func() bool { return a.recorded(words) })
}

// pingUntil is [author.await] for an entry that comes only while the gateway is in contact.
func (a *author) pingUntil(words string) {
	testbed.Wait(a.t, words, func() bool {
		a.ping()
		return a.recorded(words)
	})
}

// newest returns the id of the latest commitment.
func (a *author) newest() string {
	return a.d.Commitments(a.t)[0].ID
}

func (a *author) ping() (orders object) {
	orders, err := a.post(wire.PollPath, wire.Ping{Gateway: "home", Boot: "boot", Protocol: wire.Protocol, Agents: []string{"main", "ann", "bob"}})
	testbed.Check(a.t, err)
	return orders
}

func seen(kind wire.Kind, s wire.Seen) wire.Event { return wire.Event{Kind: kind, Seen: s} }

// turns returns the commitment of one that ended well.
func (a *author) turns() (fulfilled string) {
	started := seen(wire.TurnStarted, wire.Seen{Trigger: "cron", Run: "run", Model: "scripted", Shown: &observed.Shown{Chars: 120}})
	asked := wire.Event{Kind: wire.ToolRequested, Opens: true, Seen: wire.Seen{
		Tool: "exec", Call: "1", Work: true, Trigger: "cron", Digests: map[string]observed.Digest{"arguments": {MAC: "00ff", Size: 12}},
	}}
	a.report("", seen(wire.SessionStarted, wire.Seen{Generation: 1}))
	for _, outcome := range []observed.Outcome{observed.Aborted, observed.Failed, observed.OK} {
		fulfilled = uuid.NewString()
		a.report(fulfilled, started, asked, seen(wire.ActionGated, wire.Seen{Tool: "exec", Call: "1", Cause: "it deletes"}),
			seen(wire.ActionDecided, wire.Seen{Tool: "exec", Call: "1", Outcome: observed.Approved}),
			seen(wire.ToolCompleted, wire.Seen{Tool: "exec", Call: "1", Work: true, Outcome: observed.OK, ExitCode: new(0), DurationMs: 40}),
			seen(wire.TurnCompleted, wire.Seen{Outcome: outcome, Replied: true}), seen(wire.ReplyDelivered, wire.Seen{Outcome: observed.OK}))
	}
	turn := uuid.NewString()
	a.announce(turn, []wire.Announcement{{
		Turn: turn, Call: "2", Tool: "casehub_commit", Agent: "main", Conversation: wire.MainConversation("main"),
		Args: []byte(`{"agentId":"main","task":"watch the build"}`),
	}}, started, asked)
	a.call("commit", "main", "task", "watch the build")
	a.report(turn, seen(wire.TurnCompleted, wire.Seen{Outcome: observed.OK}))
	spoke := uuid.NewString()
	a.report(spoke, started, wire.Event{Kind: wire.TurnCompleted, Reading: wire.Reading{Promise: &wire.Promise{Sentence: "I'll write next year.", When: promise.When{Seconds: 300 * 86400}}}},
		seen(wire.ReplyDelivered, wire.Seen{Outcome: observed.Failed}))
	a.report("", seen(wire.Gap, wire.Seen{Count: 3, Cause: "overload"}), wire.Event{Kind: wire.SessionEnded})
	return fulfilled
}

func (a *author) lateness(flags []string) {
	late := a.dueAtOnce("main", "send the invoice")
	wake, turn := a.ping()["wakes"].([]any)[0].(object)["id"].(string), uuid.NewString()
	a.report(turn, seen(wire.TurnStarted, wire.Seen{Trigger: wire.TriggerWake, Wake: wake}), seen(wire.TurnCompleted, wire.Seen{Wake: wake, Outcome: observed.OK}))
	a.d.Stop(a.t)
	time.Sleep(4 * time.Second)
	a.d.Start(a.t, flags...)
	a.await("commitment.expired")
	a.d.Run(a.t, "dismiss", late)
	a.call("done", "main", "commitmentId", late, "outcome", "sent after all")
	a.d.Run(a.t, "ask", "main", "book the venue")
	a.ping()
}

// pruning leaves a turn of which only the hashes remain, and its archive.
func (a *author) pruning(archive string) {
	a.report("", wire.Event{Kind: wire.GatewayStarted})
	a.chats(wire.Event{})
	time.Sleep(2 * time.Second)
	a.d.Run(a.t, "prune", "--yes", "--before", time.Now().Format(time.RFC3339), "--archive", archive)
}

// heldBack leaves wake-ups that a pause and quiet hours delayed, and one that was no longer needed.
func (a *author) heldBack(flags []string) {
	a.d.Run(a.t, "pause", "1h")
	paused := a.dueAtOnce("bob", "water the plants")
	a.await("commitment.paused")
	a.d.Run(a.t, "resume")
	a.await("commitment.unpaused")
	a.ping()
	a.d.Run(a.t, "cancel", paused)

	now := time.Now().UTC()
	a.d.Stop(a.t)
	a.d.Start(a.t, "--quiet-hours", now.Add(-time.Hour).Format("15:04-")+now.Add(time.Hour).Format("15:04"))
	held := a.dueAtOnce("ann", "mow the lawn")
	a.pingUntil("wake.held")
	a.d.Run(a.t, "cancel", held)
	a.d.Stop(a.t)
	a.d.Start(a.t, flags...)
}

// housekeeping lifts a budget's hold, and retires a second gateway.
func (a *author) housekeeping() {
	a.d.Run(a.t, "spend", "allow", "main")
	now := time.Now().UnixMilli()
	_, err := a.post(wire.BatchPath, wire.Batch{Gateway: "old-laptop", Boot: "boot", Protocol: wire.Protocol, SentAt: now, Events: []wire.Event{
		{Seq: 1, At: now, Kind: wire.GatewayStarted}, {Seq: 2, At: now, Kind: wire.GatewayStopped},
	}})
	testbed.Check(a.t, err)
	a.d.Run(a.t, "forget", "--yes", "old-laptop")
}

func (a *author) silence() {
	a.await("gateway.silent")
	a.await(`"digest"`)
	a.ping()
	a.report("", wire.Event{Kind: wire.GatewayStopped})
}

func (a *author) acts() {
	id := a.promise("translate «Grüße 😀»\nline two <b>&")
	a.call("checkpoint", "ann", "commitmentId", id, "note", "half way")
	a.call("block", "ann", "commitmentId", id, "reason", "the dictionary is out", "blockedUntil", "3000d")
	a.call("delegate", "ann", "commitmentId", id, "reason", "bob reads German", "toAgent", "bob")
	a.call("escalate", "bob", "commitmentId", id, "reason", "too hard")
	a.d.Run(a.t, "extend", id, "3001d")
	a.d.Run(a.t, "assign", id, "ann")
	a.call("reject", "ann", "commitmentId", id, "reason", "still too hard")
	a.call("queue", "ann", "description", "sort the mail", "queueName", "general", "priority", "high")
	claimed := a.call("commit", "bob", "task", "on it", "channelId", "general")
	a.call("done", "bob", "commitmentId", fmt.Sprint(claimed["commitmentId"]), "outcome", "sorted")
	a.d.Run(a.t, "erase", "--yes", a.promise("a private matter"))
}

func (a *author) gatesAndCases() {
	for task, decision := range map[string]string{"wire the deposit": "approve", "wire the savings": "deny", gatedTask: ""} {
		id := a.promise(task)
		a.call("done", "ann", "commitmentId", id, "outcome", "paid")
		if decision != "" {
			a.d.Run(a.t, decision, id, "as agreed")
		}
	}
	open := func(description string, plan ...string) string {
		return fmt.Sprint(a.call("open_case", "main", append(plan, "description", description)...)["workitemId"])
	}
	a.d.Run(a.t, "done", open("renew the domain"))
	a.d.Run(a.t, "cancel", open("paint the shed"))
	a.call("reject", "ann", "commitmentId", open("audit the books", "planId", "review"), "reason", "no access")
	stalled := open("count the stock", "planId", "review")
	a.call("reject", "ann", "commitmentId", stalled, "reason", "no key")
	a.d.Run(a.t, "ask", "--again", stalled)
	open(openCaseTask, "planId", "review")
}
