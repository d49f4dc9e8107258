package work

import (
	"cmp"
	"strings"
	"time"

	"github.com/google/uuid"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// OpenCase opens a case and its first stage. The case stores a copy of its plan, so later changes to the config do not affect
// it.
func OpenCase(tx *writer.Tx, by Caller, description, planID string) (*view.Case, error) {
	plan, err := findPlan(tx.Config, planID)
	if err != nil {
		return nil, err
	}
	if err := withinLimits(tx.Snapshot, by); err != nil {
		return nil, err
	}
	e := by.Entry(entry.CaseOpened, "")
	e.Case, e.Plan, e.Text, e.Conversation = uuid.NewString(), plan, tx.StoreText(description), by.Place().Conversation
	tx.Append(e)
	openStage(tx, by, tx.Case(e.Case))
	return tx.Case(e.Case), nil
}

func findPlan(c *config.Config, id string) (*entry.Plan, error) {
	if id == "" {
		stage := entry.Stage{Name: party.General, Holder: party.Queue(party.General), AllowMs: c.Queue(party.General).Allow.Milliseconds()}
		return &entry.Plan{Name: "default", Stages: []entry.Stage{stage}}, nil
	}
	var names []string
	for _, plan := range c.Plans {
		if party.Fold(plan.Name) == party.Fold(id) {
			return &plan, nil
		}
		names = append(names, plan.Name)
	}
	return nil, refusal.New(refusal.PlanNotFound, "there is no plan %s; the plans are: %s. Leave planId out for a case of one stage",
		display.Quote(id, 80), cmp.Or(strings.Join(names, ", "), "none"))
}

// openStage opens the case's next stage. Its task is the case's own text, which is so stored once.
func openStage(tx *writer.Tx, by Caller, k *view.Case) {
	stage := k.Plan.Stages[k.Stage]
	e := by.Entry(entry.Opened, "")
	e.Case, e.Stage, e.Obligor, e.Text = k.ID, k.Stage+1, stage.Holder, k.Description
	e.Deadline = tx.Now.Add(time.Duration(stage.AllowMs) * time.Millisecond)
	command(tx, commitment.Place{Agent: k.Requester, Conversation: k.Conversation}, e, cmp.Or(k.Item, by.Turn))
}

// advance runs after a stage has closed. It opens the next stage, or records that the case is completed, cancelled or stalled.
func advance(tx *writer.Tx, stage *commitment.Commitment, closing *entry.Entry) {
	k := tx.Case(stage.Terms.Case)
	e := Watchdog.Entry(entry.CaseCompleted, stage.ID)
	e.Case, e.Stage = k.ID, k.Stage
	switch {
	case commitment.Stalls(closing):
		e.Kind = entry.CaseStalled
	case stage.State() == commitment.Cancelled:
		e.Kind = entry.CaseCancelled
	case k.Stage < len(k.Plan.Stages):
		openStage(tx, Caller{Actor: commitment.Actor{Agent: k.Requester, Gateway: stage.Home().Gateway}}, k)
		return
	}
	record(tx, stage, e)
	if e.Kind == entry.CaseStalled && (stage.State() != commitment.Expired || stage.Told.Alerted) { // else the expiry alerts
		alert := Watchdog.Entry(entry.AlertRaised, stage.ID)
		alert.Alert = entry.AlertStalled
		record(tx, stage, alert)
	}
}

// resumeCase opens anew the stage at which a case stalled.
func resumeCase(tx *writer.Tx, stage *commitment.Commitment, item Item) (*commitment.Commitment, error) {
	k := tx.Case(stage.Terms.Case)
	if k.Item != stage.ID || k.State != view.CaseStalled {
		return Request(tx, Operator, item)
	}
	e, err := item.entry(tx, Operator, time.Duration(k.Plan.Stages[k.Stage-1].AllowMs)*time.Millisecond)
	if err != nil {
		return nil, err
	}
	resumed := Operator.Entry(entry.CaseResumed, stage.ID)
	resumed.Case, resumed.Stage = k.ID, k.Stage
	record(tx, stage, resumed)

	e.Case, e.Stage, e.Gateway = k.ID, k.Stage, stage.Home().Gateway
	return command(tx, commitment.Place{Agent: k.Requester, Conversation: k.Conversation}, e, stage.ID), nil
}
