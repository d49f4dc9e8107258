package work

import (
	"errors"
	"slices"
	"strings"
	"time"

	"kept/guest/when"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

func commandMissing(s writer.Snapshot, c *commitment.Commitment) bool {
	return c.Route.Command != nil && !s.HasCommand(c.Route.Command)
}

// ParseDeadline reads the value of the argument called name.
func ParseDeadline(s writer.Snapshot, name, text string) (time.Time, error) {
	due, err := when.Parse(text, s.Local())
	switch {
	case errors.Is(err, when.ErrPast):
		return due, refusal.New(refusal.DeadlineInPast, "%s: %v", name, err)
	case err != nil:
		return due, refusal.New(refusal.InvalidDeadline, "%s: %v", name, err)
	}
	return due, nil
}

// ParseTyped is [ParseDeadline] for a time that a person typed. Its refusal is written for them, and not for a model.
func ParseTyped(s writer.Snapshot, text string) (time.Time, error) {
	const examples = "such as 2h, 17:00 or tomorrow 9am"
	due, err := when.Parse(text, s.Local())
	refused, isRefused := errors.AsType[*when.Error](err)
	switch {
	case !isRefused:
		return due, err
	case strings.TrimSpace(text) == "":
		return due, refusal.New(refusal.InvalidDeadline, "give a time, %s", examples)
	case errors.Is(err, when.ErrPast):
		return due, refusal.New(refusal.DeadlineInPast, "%s has already passed. Give a time that is still ahead", display.Quote(text, 60))
	}
	return due, refusal.New(refusal.InvalidDeadline, "%s %v. Give one time, %s", display.Quote(text, 60), refused.Cause, examples)
}

// recipient is the agent that the caller means by name, if work can be given to it.
func recipient(s writer.Snapshot, by Caller, name string) (string, error) {
	agent, err := party.Agent(name, party.Site(by.Agent))
	switch {
	case err != nil:
		return "", err
	case s.Config.Queue(agent) != nil:
		return "", refusal.New(refusal.AgentNotFound, "%s is a queue, not an agent; give it work with casehub_queue", agent)
	case slices.Contains([]string{party.Operator, party.Watchdog, "you", "me"}, party.Fold(name)) && !roster.IsKnownAgent(s.State, agent):
		return "", refusal.New(refusal.AgentNotFound, "%s is not an agent; work reaches the operator only when an agent escalates it", display.Quote(name, 80))
	case agent != by.Agent && !roster.Knows(s.State, agent):
		named := strings.Join(roster.Named(s.State), ", ")
		return "", refusal.New(refusal.AgentNotFound, "there is no agent %s; the agents are %s", display.Quote(name, 80), named)
	}
	return agent, nil
}

// CheckText refuses a text that is past the limit.
func CheckText(name, text string) error {
	if len(text) > wire.MaxText {
		return refusal.New(refusal.InvalidArgument, "%s has %d bytes and the limit is %d (16 KiB); shorten it", name, len(text), wire.MaxText)
	}
	return nil
}
