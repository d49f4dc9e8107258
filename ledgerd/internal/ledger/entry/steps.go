package entry

// Steps is what one rule of a gate asks of a done, in order: its check, its reviewers, and a person.
type Steps struct {
	// Rule is the id of the [[gate]] table. The check's command may contain a secret, so it is in no entry.
	Rule      string   `json:"rule"`
	Check     bool     `json:"check,omitempty"`
	Reviewers []string `json:"reviewers,omitempty"` // without those who did the work
	Quorum    int      `json:"quorum,omitempty"`
	Person    bool     `json:"person,omitempty"`
}

// A reviewer's choices, each of which is the cause of its vote.
const (
	Approve = "approve"
	Reject  = "reject"
)

// Causes of a gate's own decisions.
const (
	CausePassed     = "passed"     // the done passed all that its gate asks, with no person
	CauseCheck      = "check"      // the check failed
	CauseRejected   = "rejected"   // a reviewer rejected it
	CauseUnchecked  = "unchecked"  // the check could not run
	CauseUnreviewed = "unreviewed" // too few reviewers answered
	CauseDenied     = "denied"     // it takes the place of expired work whose done was denied
	CauseTimeout    = "timeout"
	CauseVote       = "vote"
)
