package stories

import (
	"errors"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/wording"
)

const twoStages = `[[plan]]
name = "release"
stage = [{name = "build", assignee = "builder"}, {name = "deploy", assignee = "ops"}]`

var scenes = []scene{
	{title: "A done that needs approval", settings: "[[gate]]\npattern = 'refund'\nreason = 'it moves money'", shows: "Alert Acted Overtaken Refused", script: `
		turn t1 main from=owner; commit t1 task="refund order 1042"; tool t1 ok run="sendmail bank@example.com"
		done t1 outcome="Sent the bank the order to pay Ann 40 euros"; end t1 ok reply=OK; advance 1m
		elsewhere
		press owner Deny
		turn t2 w1; tool t2 failed run="sendmail bank@example.com"; end t2 ok reply="I sent the refund. [[kept: done]]"; advance 1m
		press ann Approve
		press owner Approve
		press owner Approve
		chat owner "approve c1"`},
	{title: "A question", shows: "HowToAnswer", script: `
		turn t1 main from=owner; commit t1 task="book a table for Friday"; escalate t1 reason="Italian or Thai?"; end t1 ok reply=OK; advance 1m
		elsewhere
		press owner Answer
		chat owner "answer Thai"
		escalate main id=c1 reason="Is 8 pm too late?"; advance 1m
		press owner Cancel`},
	{title: "Work that was not done in time", script: `
		turn t1 main from=owner; end t1 ok reply="I'll send you the invoice in 10 minutes."
		advance 10m; answer all NO_REPLY; advance 6m
		elsewhere
		press owner "Ask again"
		advance 5s; answer all NO_REPLY; advance 31m; answer all NO_REPLY; advance 6m
		done main id=c2 outcome="Here it is at last"; advance 1m`},
	{title: "A missed reminder", script: `
		turn t1 main from=owner; end t1 ok reply="I'll remind you to take your pills in 10 minutes."
		advance 10m; answer all NO_REPLY; advance 1m
		press owner Later
		advance 1h; answer all NO_REPLY; advance 1m
		press owner Done`},
	{title: "A reminder that was missed while OpenClaw was stopped, for somebody else", script: `
		turn t1 main from=ann; end t1 ok reply="I'll remind you to call Bob in 10 minutes."
		gateway stop; advance 20m; gateway start main; advance 1m`},
	{title: "A message that got no answer", script: `
		ask a from=ann says="Is it pushed?"; tool a ok; end a ok reply=NO_REPLY
		advance 1m; answer all NO_REPLY; advance 6m
		chat owner ""`},
	{title: "A run that went silent", script: `
		turn t1 main from=owner; tool t1 ok; advance 31m
		press owner Details
		press owner Dismiss`},
	{title: "Work for which no wake-up is left", settings: "wakes_per_day = 1", script: `
		operator ask to=main text="water the plants" due=5h; operator ask to=main text="feed the cat" due=5h; advance 1m`},
	{title: "What the person who waits is told", shows: "Notice", script: `
		turn t1 main from=ann; commit t1 task="renew the passport"; reject t1 reason="it needs a visit in person"; end t1 ok reply=NO_REPLY
		turn t2 main from=ann; commit t2 task="print the tickets"; reject t2 as=failed reason="the printer is offline"; end t2 ok reply=NO_REPLY
		turn t3 main from=ann; commit t3 task="file the tax return"; block t3 reason="the forms come out next week" blockedUntil=7d; end t3 ok reply=NO_REPLY
		turn t4 main from=ann; commit t4 task="order the cake"; block t4 reason="Chocolate or lemon?" blockedUntil=reply; end t4 ok reply=NO_REPLY
		chat owner "ask main check the backups"
		done main id=c5 outcome="All three are sound"
		chat owner "ask main clear the attic"
		reject main id=c6 as=withdrawn reason="you said that you would do it yourself"
		turn t5 main from=bob; end t5 ok reply="The mail has gone out."
		answer all "[[kept: failed]]"
		turn t6 main from=bob; end t6 ok reply="<tool_call>{}</tool_call>"
		answer all "[[kept: failed]]"`},
	{title: "A reply that did not arrive", script: `
		turn t1 main from=ann chat=-1; end t1 ok reply="I'll send you the minutes in 10 minutes."
		advance 10m; channel down; answer all "Here they are."; advance 1m`},
	{title: "News with no chat to go to", script: `
		gateway stop; gateway start main lacks=chats
		turn t1 main from=ann; commit t1 task="find the cat" deadline=5h; end t1 ok reply=OK; reject main id=c1 reason="it came back"; advance 1m`},
	{title: "Several agents", agents: "main,builder,ops", settings: twoStages, script: `
		turn t1 main from=ann; open_case t1 description="ship version 2.0" planId=release; end t1 ok reply=OK
		turn t2 w1; tool t2 failed; end t2 ok reply="Built."; advance 1m; answer all NO_REPLY; advance 10m; answer all NO_REPLY
		turn t3 main from=bob; commit t3 task="renew the certificate" deadline=5m; escalate t3 toAgent=ops reason="I have no access"; end t3 ok reply=OK
		advance 1m; answer all NO_REPLY; advance 30m; answer all NO_REPLY; advance 6m; answer all NO_REPLY`},
	{title: "Several alerts at once, the lists, and the digest", settings: "[[gate]]\npattern = 'refund'", shows: "Commitment OpenWork Help", script: `
		chat owner ""
		commit main task="send the invoice" deadline=1m; commit main task="call the bank" deadline=1m
		commit main task="plan the trip" deadline=72h; commit main task="sort the photos"; done main id=c4
		advance 1m; answer all NO_REPLY; advance 10m
		press owner "B: Dismiss"
		commit main task="refund order 7"; done main id=c5; escalate main id=c3 reason="Rome or Paris?"; advance 1m
		chat owner ""
		chat owner "extend 3 next friday"
		chat owner "today"
		chat owner "help"
		stride 1h; advance 21h`},
	{title: "A pause", shows: "Paused Resumed", script: `
		commit main task="send the invoice" deadline=1m
		chat owner "pause 2h"
		advance 10m
		chat owner ""
		chat owner "resume"
		advance 1m`},
	{title: "Budgets", settings: "[[budget]]\ntokens = 1000\naction = 'hold'", shows: "Allowed", script: `
		turn t1 main from=owner; used t1 850; end t1 ok reply=Hello.; advance 1m
		turn t2 main from=owner; used t2 300; end t2 ok reply=Hello.; advance 1m
		press owner Spending
		press owner Allow`},
	{title: "Routines", script: `chat owner "routines"`, alerts: []entry.Entry{
		routineAlert(job.Failed), routineAlert(job.Missed), routineAlert(job.Silent), routineAlert(job.Undelivered), routineAlert(job.Disabled),
		{Alert: entry.AlertRecovered, Obligor: "main", Text: "morning briefing"},
	}},
	{title: "Trouble with an agent, with OpenClaw or with Kept", alerts: []entry.Entry{
		{Alert: entry.AlertBudget, Obligor: "main", Spent: &entry.Spent{}, Budget: &entry.Budget{}, Seen: entry.Seen{Cause: entry.CauseUnpriced, Model: "local/llama"}},
		{Alert: entry.AlertLooping, Obligor: "main", Conversation: "agent:main:telegram:group:-100", Seen: entry.Seen{Tool: "web_fetch"}},
		{Alert: entry.AlertFull, Obligor: "main", Seen: entry.Seen{Count: 200}},
		{Alert: entry.AlertUndelivered, Obligor: "main", Conversation: "agent:main:telegram:direct:7001"},
		{Alert: entry.AlertSilent, Gateway: "gw", Seen: entry.Seen{DurationMs: 120_000}},
		{Alert: entry.AlertReturned, Gateway: "gw"},
		{Alert: entry.AlertRewound, Seen: entry.Seen{Count: 3}},
		{Alert: entry.AlertSalvaged, Text: `(3f2a9c1e) Not done, and 5m late: "send the invoice"`, Seen: entry.Seen{Cause: "expired"}},
		{Alert: entry.AlertDamaged, Seen: entry.Seen{Cause: "a row of texts cannot be read"}},
	}},
}

func routineAlert(result job.Result) entry.Entry {
	run := &entry.Job{RanAt: ledgertest.Start, Next: ledgertest.Start}
	return entry.Entry{Alert: entry.AlertRoutine, Obligor: "main", Text: "morning briefing", Job: run, Seen: entry.Seen{Cause: string(result)}}
}

// unscripted is the messages that need no ledger, by the function of package wording that makes each.
var unscripted = []struct {
	function string
	wording.Message
}{
	{"Test", wording.Test()},
	{"CannotStart", wording.CannotStart(errors.New("port 7733 is taken by another program"))},
	{"StoreFailed", wording.StoreFailed(errors.New("the disk is nearly full"))},
	{"StoreStillFails", wording.StoreStillFails([]string{
		wording.Late(&commitment.Commitment{ID: "3f2a9c1e", Due: commitment.Due{At: ledgertest.Start}}, `"send the invoice"`, ledgertest.Start.Add(time.Hour)),
	}, false)},
	{"StoreRecovered", wording.StoreRecovered(2 * time.Hour)},
	{"SetAside", wording.SetAside("a row of texts cannot be read")},
	{"BareAlert", wording.BareAlert(entry.AlertExpired, "3f2a9c1e")},
	{"Message", wording.SettingsFaulty(errors.New(`line 3: ttl: "soon" is not a duration`)).Message()},
	{"Message", wording.SettingsNotApplied([]string{"listen"}, nil).Message()},
}
