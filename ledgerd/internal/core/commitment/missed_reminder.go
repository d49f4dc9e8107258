package commitment

// IsMissedReminder reports whether c is a reminder that expired, and that nobody has dealt with since.
func (c *Commitment) IsMissedReminder() bool {
	return c.needsNoModel() && c.State() == Expired && !c.End.ResolvedLate && !c.End.Dismissed && c.Gate.ID == ""
}
