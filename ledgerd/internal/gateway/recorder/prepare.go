package recorder

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/text/display"
)

// Bounds on what a gateway can put in the ledger.
const (
	maxAgents    = 500
	maxHeld      = 1000 // wake-ups and notices
	maxHeldID    = 64
	maxPromises  = 5
	maxJobTurns  = 4
	maxReports   = 32
	maxWatched   = 200 // tasks
	maxJobName   = 200
	maxInstant   = 250_000_000_000_000 // in milliseconds, so that a year has four digits
	maxEndings   = 100
	maxShown     = 3 * wire.MaxListed
	maxTimeoutMs = 7 * 24 * 3600 * 1000
	maxAgeMs     = 365 * 24 * 3600 * 1000
	maxNumber    = 1<<53 - 1 // what every JSON reader holds exactly
)

var (
	gatewayID   = regexp.MustCompile(`^[\w.:-]{1,128}$`)
	digestNames = []string{"prompt", "injected", "arguments", "result"}
)

func gatewayName(id, boot, site string) (string, error) {
	if !gatewayID.MatchString(id) || !gatewayID.MatchString(boot) {
		return "", refusal.New(refusal.InvalidArgument, "gateway and boot must each be an id of letters, digits and dashes, at most 128 bytes")
	}
	if site == "" {
		return id, nil
	}
	return id + "@" + site, nil
}

// prepare does, outside the writer, all that needs no state: it gives agents their full names, bounds every
// field, and turns an event that cannot be used into a gap.
func prepare(b *wire.Batch, site string) error {
	for i := range b.Events {
		ev := &b.Events[i]
		readable, err := prepareEvent(ev, site)
		if err != nil {
			return err
		}
		if !readable {
			*ev = wire.Event{Seq: ev.Seq, At: number(ev.At), Kind: wire.Gap, Seen: wire.Seen{Count: 1, Cause: causeUnreadable}}
		}
	}
	usable := b.Announcements[:0]
	for _, a := range b.Announcements {
		var err error
		if a.Agent, err = party.Own(a.Agent, site); err == nil && isTurn(a.Turn) {
			a.Conversation, a.Call = name(a.Conversation), name(a.Call)
			usable = append(usable, a)
		}
	}
	b.Announcements = usable
	return nil
}

func prepareEvent(ev *wire.Event, site string) (readable bool, err error) {
	switch ev.Kind {
	case wire.GatewayStarted, wire.GatewayStopped, wire.Gap, wire.SessionStarted, wire.SessionEnded, wire.NoticeSent, wire.ChatChanged:
		ev.Turn = ""
	case wire.ActionGated, wire.ActionDecided, wire.JobChanged, wire.JobsListed: // which may be outside any turn
		if !isTurn(ev.Turn) {
			ev.Turn = ""
		}
	case wire.TurnStarted, wire.ToolRequested, wire.ToolCompleted, wire.TurnCompleted, wire.ReplyDelivered, wire.JobReported,
		wire.ReplyRead, wire.ModelUsed, wire.PlanChanged:
		if !isTurn(ev.Turn) {
			return false, nil
		}
	default:
		return false, nil
	}
	if ev.Agent != "" {
		if ev.Agent, err = party.Own(ev.Agent, site); err != nil {
			if refusal.From(err).Code == refusal.Unauthorized {
				return false, err
			}
			return false, nil
		}
	}
	if ev.Kind == wire.ModelUsed && ev.Usage == nil {
		return false, nil
	}
	if ev.Kind == wire.TurnCompleted {
		ev.Outcome = cmp.Or(ev.Outcome, observed.OK)
	}
	ev.At, ev.Conversation = number(ev.At), name(ev.Conversation)
	bound(&ev.Seen)
	boundReply(ev)
	prepareRequest(&ev.Asked)
	if ev.Audience != nil {
		boundChat(ev.Audience)
	}
	ev.Reports = ev.Reports[:min(len(ev.Reports), maxReports)]
	ev.Jobs = ev.Jobs[:min(len(ev.Jobs), wire.MaxJobs)]
	for i := range ev.Jobs {
		if !prepareJob(&ev.Jobs[i], site) {
			return false, nil
		}
	}
	return true, nil
}

func boundChat(a *wire.Audience) {
	for _, field := range []*string{&a.Channel, &a.Account, &a.To, &a.Thread, &a.Person} {
		*field = name(*field)
	}
}

func prepareJob(j *wire.Job, site string) (readable bool) {
	var err error
	j.Agent, err = party.Own(j.Agent, site)
	j.Kind, j.State, j.Ref, j.Session = name(j.Kind), name(j.State), name(j.Ref), name(j.Session)
	j.Outcome, j.Delivery, j.Warning = name(j.Outcome), name(j.Delivery), name(j.Warning)
	for _, instant := range []*int64{&j.At, &j.Next, &j.RanAt} {
		*instant = min(number(*instant), maxInstant)
	}
	j.Name, j.ExitCode = display.Cut(j.Name, maxJobName), min(max(j.ExitCode, -maxNumber), maxNumber)
	j.Turns = slices.DeleteFunc(j.Turns[max(0, len(j.Turns)-maxJobTurns):], func(id string) bool { return !isTurn(id) })
	boundChat(&j.Chat)
	return err == nil && isTurn(j.ID)
}

func boundReply(ev *wire.Event) {
	ev.Answer = cutBytes(ev.Answer, wire.MaxText)
	for _, text := range []*string{&ev.Request, &ev.Excerpt, &ev.Label} {
		*text = display.Cut(*text, wire.MaxConversation)
	}
	if ev.Promise != nil {
		ev.Promise.Sentence = cutBytes(ev.Promise.Sentence, wire.MaxText)
	}
	ev.MorePromises = ev.MorePromises[:min(len(ev.MorePromises), maxPromises-1)]
	for i := range ev.MorePromises {
		ev.MorePromises[i].Sentence = cutBytes(ev.MorePromises[i].Sentence, wire.MaxText)
	}
	for _, claims := range []*[]claim.Claim{&ev.Claims, &ev.DoneClaims} {
		*claims = slices.DeleteFunc((*claims)[:min(len(*claims), claim.Max)], func(c claim.Claim) bool {
			return !c.Effect.Known() && c.Effect != claim.Unmade
		})
		for i := range *claims {
			(*claims)[i].Sentence = display.Cut((*claims)[i].Sentence, wire.MaxExcerpt)
		}
	}
	ev.Faults = slices.DeleteFunc(ev.Faults[:min(len(ev.Faults), wire.MaxFaults)], func(f wire.Fault) bool {
		return !slices.Contains(observed.FaultKinds, f.Kind)
	})
	for i, f := range ev.Faults {
		ev.Faults[i].Quote, ev.Faults[i].Tool = display.Cut(f.Quote, wire.MaxExcerpt), name(f.Tool)
	}
	ev.Settled = ev.Settled[:min(len(ev.Settled), wire.MaxListed)]
	ev.Endings = ev.Endings[:min(len(ev.Endings), maxEndings)]
	for i := range ev.Endings {
		ev.Endings[i].Until = name(ev.Endings[i].Until)
	}
}

// bound cuts strings and lists, and clamps numbers, in the part of an event that is copied into its entry.
func bound(s *wire.Seen) {
	for _, field := range []*string{&s.Session, &s.Run, &s.Trigger, &s.Model, &s.Parent, &s.Wake, &s.Tool, &s.Call, &s.Cause, (*string)(&s.Outcome)} {
		*field = name(*field)
	}
	s.Followed = false // the daemon decides this
	if !s.Effect.Known() {
		s.Effect = ""
	}
	s.Generation, s.Count, s.DurationMs = number(s.Generation), number(s.Count), number(s.DurationMs)
	s.TimeoutMs = min(number(s.TimeoutMs), maxTimeoutMs)
	if s.ExitCode != nil {
		*s.ExitCode = min(max(*s.ExitCode, -maxNumber), maxNumber)
	}
	maps.DeleteFunc(s.Digests, func(of string, _ observed.Digest) bool { return !slices.Contains(digestNames, of) })
	for of, d := range s.Digests {
		d.MAC, d.Size = name(d.MAC), number(d.Size)
		s.Digests[of] = d
	}
	if shown := s.Shown; shown != nil {
		shown.Commitments = shown.Commitments[:min(len(shown.Commitments), maxShown)]
		shown.Messages, shown.Chars = shown.Messages[:min(len(shown.Messages), maxShown)], number(shown.Chars)
		for i, id := range shown.Commitments {
			shown.Commitments[i] = name(id)
		}
		for i, window := range shown.Messages {
			shown.Messages[i] = number(window)
		}
	}
}

func isTurn(id string) bool {
	return len(id) == 36 && id == strings.ToLower(id) && uuid.Validate(id) == nil
}

// name makes an id safe to print and to store.
func name[S ~string](id S) S {
	s := string(id)
	if strings.ContainsFunc(s, display.Unsafe) {
		s = display.Line(s)
	}
	return S(cutBytes(s, wire.MaxID))
}

func cutBytes(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "")
}

func number[N int | int64](n N) N {
	return min(max(n, 0), maxNumber)
}
