package observed

// Ending is what a reply says of work that was due. The values are the words of a wake-up's tags, as in [[kept: later]].
// The tracker reports an ending, and the daemon's rules decide whether to believe it.
type Ending string

// The endings. Words that give no sign either way have none.
const (
	GaveResult      Ending = "done"
	GaveEarlier     Ending = "earlier"
	NothingToReport Ending = "nothing"
	Withdrawn       Ending = "withdrawn"
	CouldNot        Ending = "failed"
	NeedsLonger     Ending = "later"
	AsksPerson      Ending = "waiting"
	// Stands answers a challenge: the claim was right.
	Stands Ending = "stands"
	// Unsure answers a challenge: no call can show whether the claim is true.
	Unsure Ending = "unsure"
	// Moved is no tag. The reader says it of owed work to which a reply gives a new time.
	Moved Ending = "moved"
)
