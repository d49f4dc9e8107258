package stories

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"kept/host/testbed"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/stories/ledgertest"
)

// In an episode, T is the person's turn, which has begun, and MARK stands for what it is about.
var (
	keptEpisodes = []string{
		`job add MARK by=T in=20m; end T ok reply="I'll remind you in 20 minutes about MARK."`,
		`job add MARK by=T in=20m shell=yes; end T ok reply="Ich erinnere dich in 20 Minuten."`,
		`commit T task="send MARK" deadline=20m; job add MARK by=T in=20m; end T ok reply="I'll send MARK in 20 minutes."`,
		`job add MARK by=T in=20m will=retried,delivered; end T ok reply="I'll remind you in 20 minutes about MARK."`,
		`job add MARK by=T in=5m will=slow; end T ok reply="I'll send you MARK when it is ready."`,
		`job add MARK by=T in=10m; end T ok reply="I'll remind you in 10 minutes about MARK."; job move MARK in=50m`,
		`job add MARK by=T in=30m; end T ok reply="I'll remind you in 30 minutes about MARK."; job remove MARK`,
		`job add MARK by=T in=20m main=yes; end T ok reply="I'll remind you in 20 minutes about MARK."`,
		`start T command MARK; end T ok reply="I'll tell you when MARK is built."; advance 45m; task MARK ok says=Built.`,
		`start T subagent MARK; end T ok reply="I'll report back on MARK."; advance 15m; task MARK ok says=Found.`,
		`start T media MARK; end T ok reply="I'll send MARK when it is ready."; advance 2m; task MARK ok says=Here.`,
		`commit T task="send MARK" deadline=2h; tool T ok; done T outcome=sent; end T ok reply=Here.`,
	}
	brokenEpisodes = []string{
		`end T ok reply="I'll send you MARK in 10 minutes."; advance 10m; answer all "Here is MARK."`,
		`end T ok reply="I'll send you MARK in 10 minutes."; advance 10m; answer all NO_REPLY`,
		`job add MARK by=T in=10m will=failed; end T ok reply="I'll remind you about MARK."; advance 10m; answer all "Time for MARK."`,
		`job add MARK by=T in=10m will=silent; end T ok reply="I'll remind you about MARK."; advance 10m; answer all NO_REPLY`,
		`job add MARK by=T in=4m; end T ok reply="I'll remind you about MARK."; job disable MARK; answer all "Time for MARK."`,
		`job add other by=T in=9h; end T ok reply="I'll remind you in 1 hour about MARK."; advance 1h; answer all "Time for MARK."`,
		`job add MARK by=T in=10m will=undelivered; end T ok reply="好的，十分钟后提醒你。"; advance 10m; answer all "MARK 的时间到了。"`,
		`start T command MARK; end T ok reply="I'll tell you when MARK is built."; task MARK ok; advance 30s; answer all "MARK is built."`,
		`start T command MARK; end T ok reply="I'll tell you when MARK is built."; task MARK failed says=NO_REPLY; advance 30s; answer all ""`,
		`start T subagent MARK; end T ok reply="I'll report back on MARK."; task MARK ok; advance 15s; answer all "MARK is found."`,
		`create_workitem T description="count MARK" assignee=ops deadline=1h; end T ok reply="I'll let you know what ops says."; ` +
			`answer all "[[kept: failed]]"; answer all "Ops could not count MARK."`,
		`start T command MARK; end T ok reply="I'll tell you when MARK is built."; gateway die; gateway start main,ops,home; ` +
			`answer all "A restart stopped MARK. [[kept: failed]]"`,
	}
)

const (
	weekPromises = 60
	weekTurns    = 500
	week         = 7 * 24 * time.Hour
)

// The week is made up: three agents, 30 routines, 500 turns of people and 60 promises, of which 12 are broken.
func TestAWeek(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	w := newWorld(t, "")
	w.terse, w.quietJobs = true, true
	play := func(lines string) {
		for line := range strings.SplitSeq(lines, "\n") {
			w.runRepeated(line)
		}
	}
	play(`gateway start main,ops,home
stride 4m
20x job add briefing-$ agent=home every=24h in=$h will=delivered,retried,delivered
5x job add watcher-$ agent=ops every=3h in=$m will=silent,failed,silent,delivered,silent
5x job add backup-$ agent=ops every=12h in=$0m to=nobody`)

	people, turns := []string{"from=owner", "from=ann", "from=bob", "from=ann chat=-1"}, 0
	begin := func(agent string, person int) string {
		turns++
		play(fmt.Sprintf("turn t%d %s %s", turns, agent, people[person]))
		return fmt.Sprint("t", turns)
	}
	var broken []string
	for i := range weekPromises {
		episode, mark := keptEpisodes[(i-len(broken))%len(keptEpisodes)], fmt.Sprintf("kept%dx", i)
		if i%5 == 4 {
			episode, mark = brokenEpisodes[len(broken)], fmt.Sprintf("broke%dx", i)
			broken = append(broken, mark)
		}
		turn := begin([]string{"main", "home"}[i%2], i%3)
		play(strings.NewReplacer("MARK", mark, " T ", " "+turn+" ", "=T ", "="+turn+" ").Replace(episode))
		w.advance(ledgertest.Start.Add(week / weekPromises * time.Duration(i+1)).Sub(w.Now()))
		for turns < weekTurns*(i+1)/weekPromises {
			turn := begin([]string{"main", "ops", "home"}[turns%3], turns%4)
			play(fmt.Sprintf(`tool %[1]s ok; end %[1]s ok reply="Let me know if you need more."`, turn))
		}
	}

	// What Kept itself brings about: the answers of wake-ups, notices, alerts and digests.
	fromKept := regexp.MustCompile(`(?m)^CHAT [^,:]+: .*|^ALERT.*(\n\|.*)+`).FindAllString(w.take(), -1)
	for _, message := range fromKept {
		news := regexp.MustCompile(`\| (Set aside|Still owed|Kept):\n`).Split(message, 2)[0] // a digest goes on to the rest of the day
		if !regexp.MustCompile(`broke\d+x`).MatchString(news) || regexp.MustCompile(`kept\d+x`).MatchString(news) {
			t.Errorf("a person was told of something that was not broken:\n%s", message)
		}
	}
	for _, mark := range broken {
		if !strings.Contains(strings.Join(fromKept, "\n"), mark) {
			t.Errorf("nobody heard of %s", mark)
		}
	}
	w.Look(t, func(s writer.Snapshot) {
		promises, wakes := 0, 0
		for c := range s.In(view.All) {
			if !c.Kind().IsTurn() {
				promises, wakes = promises+1, wakes+c.Wake.Count
			}
		}
		got := fmt.Sprintf("%d turns, %d routines, %d commitments, %d live, %d wake-ups, %d messages, %d of them alerts or digests",
			turns, s.Len(view.Routines), promises, s.Len(view.Live), wakes, len(fromKept), s.AlertCount())
		// The job that was set 8 hours off is a promise of its own.
		if want := "500 turns, 30 routines, 61 commitments, 0 live, 12 wake-ups, 14 messages, 4 of them alerts or digests"; got != want {
			t.Errorf("the week had %s, want %s", got, want)
		}
	})
}
