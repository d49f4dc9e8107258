//go:build fixtures

package faults

// oversight leaves a check that passed, a review, a broadcast that waits for one answer, and a pause that has ended.
func (a *author) oversight() {
	a.call("done", "ann", "commitmentId", a.promise("deploy the shop"), "outcome", "live")
	a.await("gate.checked")

	a.call("status", "critic") // which makes the agents known
	a.call("status", "cook")
	a.call("done", "ann", "commitmentId", a.promise("publish the post"), "outcome", "posted")
	a.call("vote", "critic", "choice", "approve", "reason", "reads well")

	a.d.MCP(a.t).Call(a.t, "casehub_broadcast", object{
		"agentId": "planner", "message": "Which day?", "to": []string{"critic", "cook"}, "options": []string{"Monday", "Friday"},
	})
	a.call("vote", "critic", "choice", "Friday")

	a.d.Run(a.t, "pause", "1h")
	a.d.Run(a.t, "resume")
}

// failedReview leaves a done that was reported twice, and went to a person because its reviewer declined.
func (a *author) failedReview() {
	id := a.promise("publish the prices")
	a.call("done", "ann", "commitmentId", id, "outcome", "posted")
	a.call("done", "ann", "commitmentId", id, "outcome", "posted, with tax")
	a.call("reject", "critic", "commitmentId", a.newest(), "reason", "not my field")
	a.d.Run(a.t, "approve", id)
}
