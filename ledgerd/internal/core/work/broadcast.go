package work

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// A broadcast's bounds: its options, the characters of one, and those of each answer that its asker is woken with.
const (
	maxOptions = 10
	maxOption  = 100
	maxAnswer  = 600
)

// Question is what a broadcast asks, and of whom.
type Question struct {
	Message, Due string
	To, Options  []string
}

// Broadcast gives each agent a ballot. The asker is woken once, when the last has closed.
func Broadcast(tx *writer.Tx, by Caller, q Question) (*commitment.Commitment, error) {
	to, err := q.voters(tx.Snapshot, by)
	if err != nil {
		return nil, err
	}
	e := by.Entry(entry.Opened, "")
	if e.Deadline, err = deadlineOr(tx.Snapshot, q.Due, tx.Config.TTL); err != nil {
		return nil, err
	}
	if err := cmp.Or(q.checkOptions(), withinLimits(tx.Snapshot, by)); err != nil {
		return nil, err
	}
	e.Origin, e.Obligor, e.Requester, e.Conversation = entry.FromBroadcast, party.Watchdog, by.Agent, by.Place().Conversation
	e.Text = tx.StoreText(q.Message)
	return act(tx, by, Open(tx, e, by.Turn), commitment.Broadcast{To: to, Options: q.Options})
}

// voters returns the agents to ask. It leaves out the asker, because a model that writes to everybody often names itself too.
func (q Question) voters(s writer.Snapshot, by Caller) (voters []string, err error) {
	if len(q.To) > config.MaxVoters {
		return nil, refusal.New(refusal.InvalidArgument, "to names %d agents and the limit is %d", len(q.To), config.MaxVoters)
	}
	for _, name := range q.To {
		agent, err := recipient(s, by, name)
		if err != nil {
			return nil, err
		}
		if agent != by.Agent && !slices.Contains(voters, agent) {
			voters = append(voters, agent)
		}
	}
	if voters == nil {
		return nil, refusal.New(refusal.InvalidArgument, "to must name at least one agent other than you")
	}
	return voters, nil
}

func (q Question) checkOptions() error {
	if len(q.Options) == 1 || len(q.Options) > maxOptions {
		return refusal.New(refusal.InvalidArgument, "options must be a list of 2 to %d, or be left out", maxOptions)
	}
	for i, option := range q.Options {
		if display.Cut(option, maxOption) != option {
			return refusal.New(refusal.InvalidArgument, "option %d is longer than %d characters; shorten it", i+1, maxOption)
		}
		if optionNamed(q.Options, option) != i {
			return refusal.New(refusal.InvalidArgument, "options has %s twice", display.Quote(option, maxOption))
		}
	}
	return nil
}

// Result is the answers to a broadcast or a review so far.
type Result struct {
	// Tally has a count for each of a broadcast's options.
	Tally   map[string]int `json:"tally,omitzero"`
	Answers []Answer       `json:"answers,omitempty"`
	// Silent is the agents that have given no answer.
	Silent []string `json:"silent,omitzero"`

	options []string
}

// Answer is one agent's answer.
type Answer struct {
	Agent  string `json:"agent"`
	Choice string `json:"choice,omitempty"`
	Words  string `json:"words,omitempty"`
}

// Count returns the result of c's ballots so far.
func Count(s writer.Snapshot, c *commitment.Commitment) Result {
	r := Result{Tally: map[string]int{}, Silent: []string{}, options: optionsOf(s, c)}
	if !c.Kind().IsBroadcast() {
		r.options = []string{entry.Approve, entry.Reject}
	}
	for _, option := range r.options {
		r.Tally[option] = 0
	}
	for _, b := range c.Votes.Ballots {
		answer := Answer{Agent: b.Agent, Words: s.Words(b.Words)}
		switch {
		case !b.Cast:
			r.Silent = append(r.Silent, b.Agent)
			continue
		case b.Choice > 0:
			answer.Choice = r.options[b.Choice-1]
		case !c.Kind().IsBroadcast():
			answer.Choice = b.Cause
		}
		if answer.Choice != "" {
			r.Tally[answer.Choice]++
		}
		r.Answers = append(r.Answers, answer)
	}
	return r
}

// Lines says the result: the tally, who was silent, and each answer.
func (r Result) Lines() (lines []string) {
	var counts []string
	for _, option := range r.options {
		counts = append(counts, fmt.Sprintf("%d for %s", r.Tally[option], display.Quote(option, maxOption)))
	}
	if counts != nil {
		lines = append(lines, "Tally: "+strings.Join(counts, ", ")+".")
	}
	if len(r.Silent) > 0 {
		lines = append(lines, "No answer from: "+strings.Join(r.Silent, ", ")+".")
	}
	for _, a := range r.Answers {
		line := "- " + a.Agent
		if a.Choice != "" {
			line += " chose " + display.Quote(a.Choice, maxOption)
		}
		if a.Words != "" {
			line += ": " + display.Quote(a.Words, maxAnswer)
		}
		lines = append(lines, line)
	}
	return lines
}

func (r Result) String() string {
	return strings.Join(r.Lines(), "\n")
}
