package chat

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

// numbers holds, for each sender, the rows of the last list that they were shown.
var numbers = working.Numbers[[]row]()

// row has the gate that was shown, so that its number cannot decide a report that has been corrected since.
type row struct {
	ID   string `json:"id"`
	Gate string `json:"gate,omitempty"`
	// Asks says that it was shown as a question. PickedAt is when its Answer button was pressed.
	Asks     bool      `json:"asks,omitempty"`
	PickedAt time.Time `json:"pickedAt,omitzero"`
}

// numbersKey is a hash, so that no chat's address is stored.
func (from sender) numbersKey() string {
	chat, thread := from.Chat.Parts()
	sender := working.Key(from.Agent, from.Conversation, from.Chat.Channel, chat, thread, from.Chat.Person)
	return fmt.Sprintf("numbers/%x", sha256.Sum256([]byte(sender)))
}

func (from sender) number(tx *writer.Tx, shown []*commitment.Commitment) {
	rows := []row{}
	for _, c := range shown {
		rows = append(rows, row{ID: c.ID, Gate: c.Gate.ID, Asks: wording.Answer.MayMean(c)})
	}
	numbers.Put(tx.State, from.numbersKey(), rows)
}

var (
	// aTarget is a row's number, a range of them, or what is meant for an id, with whatever parts it from the next.
	aTarget  = regexp.MustCompile(`(?i)^#?(?:(\d{1,2})(?:[-–](\d{1,2}))?\.?|([0-9a-f]{8}[0-9a-f-]*|[a-f]*\d[0-9a-f]{3,}))(\s*:|\s*,|\s+and\s|\s|$)\s*`)
	errWhich = refusal.New(refusal.Ambiguous, "say which: /kept lists them, with numbers")
)

// targets reads the rows that an act names, and returns the words after them. If the act ends in a time, isTime says
// which words are one.
func (from sender) targets(s writer.Snapshot, act, text string, isTime func(string) bool) (rows []row, rest string, err error) {
	listed, _ := numbers.Get(s.State, from.numbersKey())
	byID, byNumber, parted := 0, 0, false
	for rest = text; !parted; {
		m := aTarget.FindStringSubmatch(rest)
		// After an id, a number begins the reason. So does what only looks like a second id.
		if m == nil || isTime(rest) && !isTime(rest[len(m[0]):]) || byID > 0 && m[3] == "" || rows != nil && m[3] != "" && !names(s, m[3]) {
			break
		}
		rest, parted = rest[len(m[0]):], strings.Contains(m[4], ":")
		if m[3] != "" {
			rows, byID = append(rows, row{ID: m[3]}), byID+1
			continue
		}
		first, _ := strconv.Atoi(m[1]) // two digits at most
		last, _ := strconv.Atoi(cmp.Or(m[2], m[1]))
		if first < 1 || last < first || last > len(listed) {
			return nil, "", refusal.New(refusal.NotFound, "your last list has no row %s; /kept lists them anew", strings.TrimSpace(m[0]))
		}
		rows, byNumber = append(rows, listed[first-1:last]...), byNumber+1
	}
	switch {
	case byNumber > 1 && rest != "" && !parted && !isTime(rest):
		return nil, "", refusal.New(refusal.Ambiguous, "put a colon between the numbers and your words, as in /kept %s 1 3: a reason", act)
	case rows == nil:
		return from.onlyFit(s, act, rest)
	}
	return rows, rest, nil
}

func names(s writer.Snapshot, id string) bool {
	return commitmentOf(s, id) != nil
}

// onlyFit returns the one open commitment that an act with no number or id can mean.
func (from sender) onlyFit(s writer.Snapshot, act, rest string) ([]row, string, error) {
	fitting := slices.DeleteFunc(from.open(s), func(c *commitment.Commitment) bool { return !wording.Verb(act).MayMean(c) })
	switch len(fitting) {
	case 0:
		return nil, "", refusal.New(refusal.NotFound, "there is nothing here to %s", strings.Replace(act, "done", "mark done", 1))
	case 1:
		return []row{{ID: fitting[0].ID}}, rest, nil
	}
	return nil, "", errWhich
}

func neverATime(string) bool { return false }
