package stories

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kept/ledgerd/internal/stories/ledgertest"
)

const propertySettings = `
ttl = "40s"
turn_ttl = "30s"
grace = "10s"
wakes_per_day = 25
[[queue]]
name = "q"
members = ["a", "b"]
allow = "1m"
[[plan]]
name = "p"
stage = [{assignee = "a", allow = "30s"}, {queue = "q"}]
[[gate]]
pattern = "risky"
[[gate]]
pattern = "tested"
check = ["true"]
[[gate]]
pattern = "reviewed"
reviewers = ["a", "b"]
quorum = 1
`

// In a move, {x|y} is one of them, and {C}, {T}, {W} and {NEW} are a commitment, a turn, a wake-up and a new turn.
// {NEXT} is the commitment that the move opens, and <...> is the braces of JSON.
// Each task is given a mark of its own, by which its words are followed.
var moves = strings.Split(`turn {NEW} {a|b} {from=ann|from=bob|from=owner|from=ann chat=-1|from=bob chat=-1 thread=7|in=x|trigger=cron}; {commit {NEW} task="{plain|risky} {MARK}" deadline={5s|5s|2m}|create_workitem {NEW} description="{plain|risky} {MARK}" deadline=20s assignee={a|b}|tool {NEW} {ok|failed}}; end {NEW} ok reply={""|Fine.|"I'll send you {the|risky} {MARK} in 5 seconds."|"I'll look into {MARK}."}
turn {NEW} {a|b} from={ann|bob|owner}
turn {NEW} {a|b} from={ann|bob}; {job add {MARK} by={NEW} in={5s|20s} will={delivered|failed|silent|retried,delivered}|start {NEW} {command|subagent} k}; end {NEW} ok reply={Set.|"I'll send you {the|risky} {MARK} soon."}
task k {ok|failed} says={""|Here.}
turn {NEW} {W}; end {NEW} ok reply={REPLY}
turn {NEW} {W}; end {NEW} ok reply={REPLY}
turn {NEW} {W}; {done {NEW}|reject {NEW} reason=no|block {NEW} reason=rain blockedUntil={reply|3d}|tool {NEW} failed}; end {NEW} ok reply={""|{REPLY}}
turn {NEW} {W}
commit {a|b|{T}} task="{plain|risky} {MARK}" deadline={""|5s|2m}
commit {a|b|{T}} task=mine channelId={q|general|work/a|work/b}
done {a|b|{T}} id={""|{C}|{C}} outcome={fine|risky}
reject {a|b|{T}} id={""|{C}} reason=no as={""|failed|withdrawn}
checkpoint {a|b|{T}} id={""|{C}} note=more
block {a|b|{T}} id={""|{C}} reason=rain blockedUntil={5s|2m|reply}
escalate {a|b|{T}} id={""|{C}} reason=help toAgent={""|a|b}
delegate {a|b|{T}} id={""|{C}} reason=yours toAgent={a|b}
queue {a|{T}} description="item {MARK}" queueName=q priority={normal|high}
open_case {a|b|{T}} description="{plain|risky} {MARK}" planId={""|p}
deliver {a|b} {work/a|work/b|q} id={""|{C}} output={fine|risky}
operator {done|cancel|approve|deny|approve|deny} {C}
commit {a|b} task="risky {MARK}"; done {a|b} id={NEXT}; operator {approve|deny} {NEXT}
commit {a|b} task="plain {MARK}" deadline={5s|2m}; done {a|b} id={NEXT} outcome=risky; operator deny {NEXT}; {done|reject} {a|b} id={NEXT} {outcome=fine|reason=no as=withdrawn}
operator {extend {C} due={5s|2m}|assign {C} to={a|b|q}|ask to={a|b} text="{plain|risky} {MARK}" due=20s|ask again={C}}
tool {T} {ok|ok|failed|hangs|running}
end {T} {ok|ok|failed|aborted} reply={REPLY}
end {T} ok reply=Here.; delivered {T} {ok|failed}
commit {a|b} task="{tested|reviewed|tested and reviewed} {MARK}"; done {a|b} id={NEXT}; checked {NEXT} {0|0|1|timeout}
checked {C} {0|1|unchecked}
turn {NEW} {W}; vote {NEW} choice={approve|reject}; end {NEW} ok
broadcast {a|b} to=a,b message="which {MARK}" deadline=20s
chat owner {"pause 20s"|"pause 2m"|resume}
job {add {MARK} agent=a every=20s will={delivered|failed,failed,silent|undelivered}|add watcher agent=b every=1m|disable watcher|remove watcher}
turn {NEW} {a|b} from={ann|bob}; tool {NEW} {failed|ok} run={"go test"|ls}; end {NEW} ok reply={"All tests pass."|"I've sent the mail."}
turn {NEW} {a|b} from={ann|bob}; end {NEW} ok reply="Luego te mando {MARK}."; reader {""|nonsense|"<'promises': [<'quote': 'Luego te mando', 'due': 'in 5 seconds'>]>"|"<'settled': [<'id': '{C}', 'quote': 'Luego', 'as': 'done'>]>"}
turn {NEW} a from=ann; commit {NEW} task="{plain|risky} {MARK}"; end {NEW} ok; turn {NEW}b a from=ann; end {NEW}b ok reply="Aqui tienes."; reader "<'settled': [<'id': '{NEXT}', 'quote': 'Aqui tienes.', 'as': '{done|withdrawn}'>]>"
job add poll agent=a every=5s to=nobody will=failed,failed,failed; advance 20s; job remove poll
turn {NEW} {a|b} from=ann says="{Please.|Not 9.}"; end {NEW} ok reply="I'll remind you in {5|20} seconds."
advance {1s|7s|25s}
advance 7s
advance 7s
{gap|restart|jump 3h|jump 200h|jump -1m|channel down|channel up|channel up|gateway die; advance 7s; gateway start a,b reader={""|yes}}`, "\n")

const replies = `{""|Here.|risky|"Here. [[kept: done]]"|"[[kept: earlier]]"|"[[kept: nothing]]"|"[[kept: withdrawn]]"|` +
	`"On it! [[kept: done]]"|"[[kept: stands]]"|"No luck. [[kept: failed]]"|"[[kept: later 5s]]"|"Which one? [[kept: waiting]]"|"[[kept: done {C}]]"}`

var choice = regexp.MustCompile(`\{([^{}]*)\}`)

// move picks among the latest few of each thing, so that commands meet.
func (w *world) move(t *rapid.T) string {
	// rapid favours small numbers, which here would leave most moves out. Hashing evens them, and 0 stays 0.
	pick := func(n int) int { return int(rapid.Uint32().Draw(t, "pick") * 2654435761 >> 8 % uint32(n)) }
	line := strings.ReplaceAll(moves[pick(len(moves))], "{REPLY}", replies)
	if strings.Contains(line, "{NEW}") {
		w.counts["t"]++
		line = strings.ReplaceAll(line, "{NEW}", fmt.Sprint("t", w.counts["t"]))
	}
	line = strings.ReplaceAll(line, "{NEXT}", fmt.Sprint("c", w.counts["c"]+1))
	for choice.MatchString(line) {
		line = choice.ReplaceAllStringFunc(line, func(braced string) string {
			if braced == "{MARK}" {
				w.counts["mark"]++
				return fmt.Sprintf("mark%dx", w.counts["mark"])
			}
			if kind, named := map[string]string{"{C}": "c", "{T}": "t", "{W}": "w"}[braced]; named {
				return fmt.Sprint(kind, max(1, w.counts[kind]-pick(3)))
			}
			options := strings.Split(strings.Trim(braced, "{}"), "|")
			return options[pick(len(options))]
		})
	}
	return strings.NewReplacer("<", "{", ">", "}").Replace(line)
}

func TestKeptKeepsItsPromises(t *testing.T) {
	const checks = "200" // of which rapid runs a fifth under -short
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue { // the command line may ask for other runs
			ledgertest.Must(t, flag.Set(name, value))
		}
	}
	reached, rounds := map[string]bool{}, 0
	rapid.Check(t, func(rt *rapid.T) {
		w := newWorld(t, propertySettings)
		defer w.Close()
		w.terse = true
		check := newChecker(w, reached)
		history := []string{"gateway start a,b reader=yes", "operator ask to=a text=first"}
		for step := range 60 {
			if step >= len(history) {
				history = append(history, w.move(rt))
			}
			for command := range strings.SplitSeq(history[step], "; ") {
				_ = w.run(command) // which checks that a refusal changed nothing
				if err := check.all(); err != nil {
					rt.Fatalf("%v, after:\n%s", err, strings.Join(history[:step+1], "\n"))
				}
			}
		}
		if err := check.scoreIsTrue(); err != nil {
			rt.Fatalf("%v, after:\n%s", err, strings.Join(history, "\n"))
		}
		if _, err := w.Verify(); err != nil { // which builds the views again from the log
			rt.Fatal(err)
		}
		if rounds++; rounds%10 == 0 { // each takes a copy of the store
			w.pruneAll()
		}
	})
	for want := range strings.FieldsSeq("OPEN ACKNOWLEDGED FULFILLED DECLINED FAILED CANCELLED EXPIRED person gate job ballots " +
		"turn self command spoken job claim broadcast ballot commitment.paused gate.checked vote.cast routine.incident read " +
		"gate.approved wake.dropped notice.sent relay message words agent-after-denial not-confirmed commitment.moved") {
		if !reached[want] {
			t.Errorf("the commands never reached %s", want)
		}
	}
}
