package work

import (
	"cmp"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// followVotes does to other commitments what one entry about c calls for: it opens a ballot, counts one that has
// closed, or withdraws those that are no longer needed.
func followVotes(tx *writer.Tx, c *commitment.Commitment, e *entry.Entry, wasLive bool) {
	switch {
	case e.Kind == entry.VoteAsked:
		openBallot(tx, c, e)
	case c.Kind().IsBallot() && wasLive && !c.Live() && e.Cause != entry.CauseUnneeded:
		asked := tx.Commitment(c.Poll.For)
		Observe(tx, Watchdog, asked, commitment.BallotClosed{Agent: c.Holder.Agent, Closing: e, Words: tx.Words(e.Text)})
		if asked.Wait.On == commitment.OnBallots && !slices.ContainsFunc(asked.Votes.Ballots, commitment.Ballot.Awaited) {
			Observe(tx, Watchdog, asked, commitment.Counted{Summary: Count(tx.Snapshot, asked).String()})
		}
	case !c.TakesVotes() || e.Kind == entry.GateReplaced:
		for _, b := range c.Votes.Ballots {
			if b.Awaited() {
				Observe(tx, Watchdog, tx.Commitment(b.ID), commitment.Unneeded{})
			}
		}
	}
}

// openBallot shares the text of what is asked about, so erasing that erases the ballot's too.
func openBallot(tx *writer.Tx, about *commitment.Commitment, asked *entry.Entry) {
	e := Watchdog.Entry(entry.Opened, asked.Ballot)
	e.Origin, e.Obligor, e.Conversation = entry.FromBallot, asked.Obligor, party.Main(asked.Obligor)
	e.Requester, e.Text, e.Deadline = about.Holder.Agent, about.Terms.Task, asked.Until
	e.For, e.Gate, e.Count = about.ID, asked.Gate, len(about.Votes.Options)
	if about.Kind().IsBroadcast() {
		e.Requester = about.Terms.Requester
	}
	Open(tx, e, "")
}

// Vote gives the caller's answer. id may name its ballot, or the commitment, gate or broadcast that this is about.
func Vote(tx *writer.Tx, by Caller, id, choice, reason string) (*commitment.Commitment, error) {
	ballot, err := ballotOf(tx.Snapshot, by, id)
	if err != nil {
		return nil, err
	}
	vote, options := commitment.Vote{Words: reason}, Options(tx.Snapshot, ballot)
	chosen := optionNamed(options, choice)
	switch {
	case !ballot.Live(): // which the rules refuse
	case !ballot.Poll.NeedsChoice():
		vote.Words = strings.TrimSuffix(choice+": "+reason, ": ")
	case chosen < 0:
		return nil, refusal.New(refusal.InvalidArgument, "choice must be one of %s", QuoteAll(options))
	case ballot.Poll.Gate == "":
		vote.Choice = chosen + 1
	default:
		vote.Cause = options[chosen]
	}
	return act(tx, by, ballot, vote)
}

// Options returns what a ballot lets its agent choose from.
func Options(s writer.Snapshot, ballot *commitment.Commitment) []string {
	if ballot.Poll.Gate != "" {
		return []string{entry.Approve, entry.Reject}
	}
	return optionsOf(s, s.Commitment(ballot.Poll.For))
}

func optionsOf(s writer.Snapshot, broadcast *commitment.Commitment) (options []string) {
	for _, ref := range broadcast.Votes.Options {
		options = append(options, s.Words(ref))
	}
	return options
}

// QuoteAll lists options in one line.
func QuoteAll(options []string) string {
	quoted := make([]string, len(options))
	for i, option := range options {
		quoted[i] = display.Quote(option, maxOption)
	}
	return strings.Join(quoted, ", ")
}

// optionNamed takes a choice as models write it: in any letter case, quoted, or as "approved".
func optionNamed(options []string, choice string) int {
	bare := party.Fold(strings.Trim(choice, "\"'`*.! "))
	for _, spelling := range []string{party.Fold(choice), bare, map[string]string{"approved": entry.Approve, "rejected": entry.Reject}[bare]} {
		if i := slices.IndexFunc(options, func(option string) bool { return party.Fold(option) == spelling }); i >= 0 {
			return i
		}
	}
	return -1
}

func ballotOf(s writer.Snapshot, by Caller, id string) (*commitment.Commitment, error) {
	var woken *commitment.Commitment
	if t := s.Turn(by.Turn); t != nil && t.Wake != "" && len(WokenFor(s, t)) == 0 {
		return nil, refusal.New(refusal.AlreadyClosed, "what you were woken for no longer needs you; there is nothing more to do")
	}
	if ids := WokenFor(s, s.Turn(by.Turn)); len(ids) == 1 && s.Commitment(ids[0]).Kind().IsBallot() {
		woken = s.Commitment(ids[0])
	}
	if id == "" {
		owed := listed(s, view.BallotsOf(by.Agent), func(*commitment.Commitment) bool { return true })
		switch {
		case woken != nil:
			return woken, nil
		case owed == nil:
			return nil, refusal.New(refusal.NotFound, "%s has not been asked to vote on anything that is open", by.Agent)
		}
		return only(s, by, owed)
	}
	if gate := s.FindGate(id); gate != nil {
		id = gate.Commitment
	}
	c, err := Find(s, id)
	if err != nil {
		return nil, err
	}
	about := s.Commitment(cmp.Or(c.Poll.For, c.ID))
	own := slices.IndexFunc(about.Votes.Ballots, func(b commitment.Ballot) bool { return b.Agent == by.Agent })
	switch {
	case c.Kind().IsBallot() && c.Holder.Agent == by.Agent:
		return c, nil
	case woken != nil && woken.Poll.For == about.ID: // its vote is on the report that it was shown, and on no later one
		return woken, nil
	case own >= 0:
		return s.Commitment(about.Votes.Ballots[own].ID), nil
	case about.Holder.Agent == by.Agent || slices.Contains(about.Route.Former, by.Agent):
		return nil, refusal.New(refusal.Unauthorized, "%s did this work, and nobody reviews their own", by.Agent)
	}
	return nil, refusal.New(refusal.Unauthorized, "%s has not been asked to vote on %s", by.Agent, about.ID)
}
