package wording

import (
	"cmp"
	"fmt"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// How much of a task, and of what was said about it, one line quotes.
const (
	taskRoom  = 200
	wordsRoom = 1500
)

// newsPhrases is for an agent that is to pass the news on. Its formats take the holder, and then the task.
var newsPhrases = map[entry.News]string{
	entry.NewsDone:       "%s has finished %s",
	entry.NewsDeclined:   "%s will not do %s",
	entry.NewsFailed:     "%s could not do %s",
	entry.NewsCancelled:  "%s is no longer to do %s",
	entry.NewsExpired:    "%s did not finish %s in time",
	entry.NewsPutOff:     "%s has put off %s",
	entry.NewsStalled:    "%s may not have done its part of %s, so the work has stopped",
	entry.NewsRetracted:  "%s was wrong to say %s",
	entry.NewsUnanswered: "%s gave no answer to %s",
	entry.NewsQuestion:   "%s needs your answer for %s",
}

// NewsHeadline tells an agent who did what. The task is named as the caller likes: a quotation or "it".
func NewsHeadline(c *commitment.Commitment, news entry.News, task string) string {
	if c.Kind().IsBroadcast() {
		return fmt.Sprintf("%s asked other agents %s, and that is over", c.Terms.Requester, task)
	}
	return fmt.Sprintf(newsPhrases[news], c.Holder.Agent, task)
}

// LastWords returns what was said with the latest news: the outcome, the reason or the question.
func LastWords(s writer.Snapshot, c *commitment.Commitment) string {
	if c.Live() {
		return s.Words(cmp.Or(c.Wait.Question, c.Notes.Latest))
	}
	if c.End.ResolvedLate {
		for e := range s.Chain(c.Last) {
			if e.Cause == entry.CauseLate {
				return s.Words(e.Text)
			}
		}
	}
	return s.Words(c.End.Outcome)
}

// NoteLabel tells the operator who wrote a commitment's latest note.
func NoteLabel(by string) string {
	switch by {
	case "":
		return "Last note"
	case commitment.ByCheck:
		return "Its check said"
	case commitment.ByReviewer:
		return "A reviewer said"
	case party.Operator:
		return "Your note"
	}
	return "A person's note"
}
