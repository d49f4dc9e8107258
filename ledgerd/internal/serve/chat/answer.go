package chat

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

// answer passes a person's words to the agent that asked. An answer may itself begin with a number, as "2 rooms" does, so its
// first word names a question only if that is an id, or a number that stands for a question and has words after it.
func (from sender) answer(tx *writer.Tx, text string) (wording.Message, error) {
	first, rest := firstWord(text)
	first = strings.Trim(first, "#.,:")
	listed, _ := numbers.Get(tx.State, from.numbersKey())
	if n, _ := strconv.Atoi(first); n >= 1 && n <= len(listed) && listed[n-1].Asks && rest != "" {
		return from.operate(tx, wording.Answer, listed[n-1], rest)
	}
	if names(tx.Snapshot, first) {
		return from.operate(tx, wording.Answer, row{ID: first}, rest)
	}
	questions := slices.DeleteFunc(from.open(tx.Snapshot), func(c *commitment.Commitment) bool { return !wording.Answer.MayMean(c) })
	if picked := from.picked(tx.Snapshot, questions); picked != nil {
		questions = []*commitment.Commitment{picked}
	}
	switch len(questions) {
	case 0:
		return wording.Message{}, refusal.New(refusal.NotFound, "no question is waiting for an answer here")
	case 1:
		return from.operate(tx, wording.Answer, row{ID: questions[0].ID}, text)
	}
	return wording.Message{}, refusal.New(refusal.Ambiguous,
		"%d questions are waiting. Send /kept to see their numbers, then /kept answer NUMBER YOUR ANSWER", len(questions))
}

// pickKey is where the question is stored whose Answer button the sender pressed last. A press has no session, so this is not
// [sender.numbersKey].
func (from sender) pickKey() string {
	return fmt.Sprintf("numbers/%x", sha256.Sum256([]byte(working.Key("pick", from.Chat.Channel, strings.ToLower(from.Chat.Person)))))
}

func (from sender) pick(tx *writer.Tx, c *commitment.Commitment) {
	numbers.Put(tx.State, from.pickKey(), []row{{ID: c.ID, PickedAt: tx.Now}})
}

// picked returns the one of these questions that the sender picked, unless another was asked since: they may mean that one.
func (from sender) picked(s writer.Snapshot, questions []*commitment.Commitment) (picked *commitment.Commitment) {
	picks, _ := numbers.Get(s.State, from.pickKey())
	for _, q := range questions {
		if len(picks) == 0 || q.Wait.StoppedAt.After(picks[0].PickedAt) {
			return nil
		}
		if q.ID == picks[0].ID {
			picked = q
		}
	}
	return picked
}
