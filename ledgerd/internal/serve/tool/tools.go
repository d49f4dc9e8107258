package tool

// All is the tools, in the order in which a model should meet them.
var All = []*Tool{
	commit, done, checkpoint, reject, block, escalate, delegate, status, createWorkItem, queue, openCase, recall, broadcast, vote,
}

const whenExamples = `such as "30m", "tomorrow 9am" or "2027-03-11T17:00:00Z"`

var (
	agentID      = Param{Name: "agentId", About: `your own agent id, such as "main"`, Required: true}
	commitmentID = Param{Name: "commitmentId", About: "which commitment; leave it out if only one can be meant"}
)

func prose(name, about string) Param {
	return Param{Name: name, About: about, Required: true, Prose: true}
}

func optional(p Param) Param {
	p.Required = false
	return p
}
