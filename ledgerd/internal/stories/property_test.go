package stories

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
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
`

// In a move, {x|y} is one of them, and {C}, {T}, {W} and {NEW} are a commitment, a turn, a wake-up and a new turn.
var moves = strings.Split(`commit {a|b|{T}} task={plain|risky} deadline={""|5s|2m}
commit {a|b|{T}} task=mine channelId={q|general|work/a|work/b}
done {a|b|{T}} id={""|{C}|{C}} outcome={fine|risky}
reject {a|b|{T}} id={""|{C}} reason=no
checkpoint {a|b|{T}} id={""|{C}} note=more
block {a|b|{T}} id={""|{C}} reason=rain blockedUntil={5s|2m}
escalate {a|b|{T}} id={""|{C}} reason=help toAgent={""|a|b}
delegate {a|b|{T}} id={""|{C}} reason=yours toAgent={a|b}
create_workitem {a|b|{T}} description={plain|risky} deadline=20s assignee={""|a|b}
queue {a|{T}} description=item queueName=q priority={normal|high}
open_case {a|b} description={plain|risky} planId={""|p}
deliver {a|b} {work/a|work/b|q} id={""|{C}} output={fine|risky}
operator {done|cancel|approve|deny} {C}
operator extend {C} due={5s|2m}
operator assign {C} to={a|b|q}
turn {NEW} {a|b} in={x|y} trigger={user|cron|heartbeat}
turn {NEW} {W}
turn {NEW} {W}
tool {T} {ok|ok|failed|hangs|running}
tool {T} ok
end {T} {ok|ok|failed|aborted} {answer|reply}={""|Done.|"I'll get back to you in 5 seconds."}
end {T} ok answer=Here.
delivered {T} {ok|failed}
advance {1s|7s|25s}
advance 7s
{gap|restart|jump 3h|jump -1m|gateway die|gateway start a,b|gateway start a,b}`, "\n")

var choice = regexp.MustCompile(`\{([^{}]*)\}`)

// move picks among the latest few of each thing, so that commands meet.
func (w *world) move(random *rand.Rand) string {
	recent := func(kind string) string {
		return fmt.Sprint(kind, max(1, w.counts[kind]-random.IntN(4)))
	}
	line := moves[random.IntN(len(moves))]
	for choice.MatchString(line) {
		line = choice.ReplaceAllStringFunc(line, func(braced string) string {
			if braced == "{NEW}" {
				w.counts["t"]++
				return fmt.Sprint("t", w.counts["t"])
			}
			if kind, named := map[string]string{"{C}": "c", "{T}": "t", "{W}": "w"}[braced]; named {
				return recent(kind)
			}
			options := strings.Split(strings.Trim(braced, "{}"), "|")
			return options[random.IntN(len(options))]
		})
	}
	return line
}

func TestRulesHoldUnderRandomCommands(t *testing.T) {
	reached := map[commitment.State]bool{}
	for seed := range uint64(12) {
		w, random := newWorld(t, propertySettings), rand.New(rand.NewPCG(seed, 0))
		w.terse, w.counts["t"] = true, 1
		history := []string{"gateway start a,b", "turn t1 a", "operator ask to=a text=first"}
		closed := map[string]commitment.Commitment{}
		for step := range 250 {
			if step >= len(history) {
				history = append(history, w.move(random))
			}
			_ = w.run(history[step]) // which checks that a refusal changed nothing
			w.Look(t, func(s writer.Snapshot) {
				for c := range s.In(view.All) {
					reached[c.State] = true
					if broken := brokenRule(c, closed); broken != "" {
						t.Errorf("%s: %+v", broken, c)
					}
				}
			})
			if t.Failed() {
				t.Fatalf("seed %d:\n%s", seed, strings.Join(history[:step+1], "\n"))
			}
		}
		if _, err := w.Verify(); err != nil { // which builds the views again from the log
			t.Fatalf("seed %d: %v", seed, err)
		}
		w.Close()
	}
	if len(reached) != 7 {
		t.Errorf("the commands reached only %v", reached)
	}
}

func brokenRule(c *commitment.Commitment, closed map[string]commitment.Commitment) string {
	// What may still be noted about a closed commitment.
	terms := *c
	terms.Last, terms.Alerted, terms.ResolvedLate = 0, false, false
	was, wasClosed := closed[c.ID]
	switch {
	case wasClosed && !reflect.DeepEqual(was, terms):
		return fmt.Sprintf("it changed after it closed as %+v", was)
	case !c.Live():
		closed[c.ID] = terms
		if (c.State == commitment.Fulfilled) != (c.Evidence != nil) {
			return "exactly the fulfilled have a verdict"
		}
	case c.Obligor == "" || c.Deadline.IsZero():
		return "it is live without an obligor or a deadline"
	case c.Gate == "" && c.CheckAt.IsZero():
		return "the watchdog will never look at it"
	}
	return ""
}
