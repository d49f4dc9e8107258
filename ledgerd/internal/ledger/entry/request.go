package entry

// FromRequest is the origin of a person's message that its turn left unmet. The entry's cause is the observed.Lack.
const FromRequest Origin = "request"

// Causes of the entries of requests and reminders.
const (
	CausePart      = "part"       // the excerpt is the part of the request that was left out
	CausePlan      = "plan"       // its wake-up moved the plan on, and left steps
	CauseTakenOver = "taken-over" // a later turn or request deals with it
	CauseStopped   = "stopped"    // the person stopped the agent, or began a new session
	CauseReminded  = "reminded"   // Kept itself gave the reminder that the agent missed
)

// What Kept tells a person when their agent does not.
const (
	NewsUnanswered News = "unanswered" // their request will get no answer
	NewsMissed     News = "missed"     // the reminder itself
)
