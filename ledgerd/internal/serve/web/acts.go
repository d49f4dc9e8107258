package web

import "slices"

// act is one of the operator's acts, as a form. Text, Due and To label the fields that it has.
type act struct {
	Name, Label, Title, About, Done string
	Text, Due, To                   string
	NeedsText                       bool
	General                         bool // it is about no one commitment
}

var acts = []act{
	{Name: "answer", Label: "Answer", Title: "Answer the question", Done: "Answered", Text: "Your answer", NeedsText: true,
		About: "The agent is woken with its question and your answer, and goes on with the work."},
	{Name: "approve", Label: "Approve", Title: "Approve and close", Done: "Approved", Text: "Note (optional)",
		About: "The commitment is fulfilled, with the evidence that the done came with."},
	{Name: "deny", Label: "Deny", Title: "Deny and hand back", Done: "Denied", Text: "Reason (optional)",
		About: "The work goes back to the agent, which is woken and given your reason."},
	{Name: "done", Label: "Mark done", Title: "Mark as done", Done: "Marked as done", Text: "Outcome (optional)",
		About: "This closes the work, and no agent goes on with it. The ledger will say that you closed it."},
	{Name: "extend", Label: "Extend", Title: "Move the deadline", Done: "Deadline moved", Due: "New deadline",
		About: "The first deadline stays on record, and the agent is still measured against it."},
	{Name: "assign", Label: "Assign", Title: "Assign to another", Done: "Assigned", To: "Agent or queue", Text: "Note (optional)",
		About: "The new holder is woken, and the commitment keeps its id and its story."},
	{Name: "cancel", Label: "Cancel", Title: "Cancel this commitment", Done: "Cancelled", Text: "Reason (optional)",
		About: "The work is withdrawn, and nobody is alerted. This cannot be undone."},
	{Name: "ask", Label: "Ask again", Title: "Ask for this again", Done: "Asked", To: "Agent or queue", Due: "Deadline (optional)", Text: "Task",
		About: "This opens a new commitment, linked to this one, which then counts as dealt with. A case that stalled here goes on."},
	{Name: "dismiss", Label: "Dismiss", Title: "Dismiss as dealt with", Done: "Dismissed", Text: "Note (optional)",
		About: "It leaves the overview. Its record stays as it is."},

	{Name: "dismiss-all", Label: "Dismiss all", Title: "Dismiss all that is expired or doubtful", Done: "Dismissed", General: true,
		About: "They leave the overview, and their records stay as they are. What ends from now on is not dismissed."},
	{Name: "pause", Label: "Pause", Title: "Pause Kept", Done: "Paused", Due: "Until", General: true,
		About: "Wake-ups and alerts wait, nothing expires, and one message sums up. Reminders for an exact time still come."},
	{Name: "resume", Label: "Resume", Title: "End the pause", Done: "The pause is over", General: true,
		About: "Agents are woken for what fell due meanwhile."},
	{Name: "allow", Label: "Lift the hold", Title: "Let this agent go over its budget", Done: "The hold is lifted", General: true,
		About: "Its routines and heartbeats run again, with no limit until the budget's period ends."},
	{Name: "forget", Label: "Forget", Title: "Forget this gateway", Done: "Forgotten", General: true,
		About: "Its routines are no longer watched. Its history stays, and it is back if it reports again."},
}

func actsNamed[Name ~string](names ...Name) []act {
	var named []act
	for _, name := range names {
		if i := slices.IndexFunc(acts, func(a act) bool { return a.Name == string(name) }); i >= 0 {
			named = append(named, acts[i])
		}
	}
	return named
}
