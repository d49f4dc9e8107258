package work

import (
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Policy is what the settings say of a routine.
func Policy(s writer.Snapshot, j *job.Job) job.Policy {
	return s.Config.Routine(audience.OfJob(s.State, j.ID).Name)
}

// NextCheck returns when the watchdog must check that a routine has run: one grace period after its next time. It is zero for a
// job that is not a waiting routine.
func NextCheck(s writer.Snapshot, j entry.Job) time.Time {
	if !j.Recurs || j.State != observed.JobDue || j.Next.IsZero() {
		return time.Time{}
	}
	return j.Next.Add(s.Config.Grace)
}

// RoutineTimeUp handles a routine whose CheckAt has come: it has missed its time, or OpenClaw's warning was never sent.
func RoutineTimeUp(tx *writer.Tx, j *job.Job) {
	e := routineEntry(j, entry.RoutineMissed)
	if j.Warning == observed.WarningSending {
		e.Kind, e.Job.Warning, e.Until = entry.JobChanged, "", NextCheck(tx.Snapshot, j.Job)
	}
	tx.AppendTo(view.Subject{Job: j}, e)
	ReviewRoutine(tx, j)
}

// FaultRun records that a scheduled job's present or last run has failed, whatever its gateway says of it.
func FaultRun(tx *writer.Tx, j *job.Job) {
	tx.AppendTo(view.Subject{Job: j}, routineEntry(j, entry.JobFaulted))
}

// ReviewRoutine ends and begins incidents as the routine's runs call for, and tells a person of each.
func ReviewRoutine(tx *writer.Tx, j *job.Job) {
	policy := Policy(tx.Snapshot, j)
	if j.Over(policy) {
		endIncident(tx, j, policy)
	}
	cause := j.Trouble(policy)
	if cause == "" || j.Incident.Cause != "" || j.Warning == observed.WarningSending && cause != job.Missed {
		return
	}
	// A gateway that is down causes one alert, however many of its routines miss their time.
	gateway := tx.Gateway(j.Gateway)
	known := gateway.Silent || gateway.Missed.Waiting > 0 && roster.Gateway(tx.State, j.Gateway).Goodbye
	if cause != job.Missed {
		known = j.Warning == observed.WarnedOwner
	}
	e := routineEntry(j, entry.RoutineIncident)
	e.Cause = string(cause)
	tx.AppendTo(view.Subject{Job: j}, e)
	if !known {
		alertOfRoutine(tx, j, entry.AlertRoutine, cause, 0)
	}
}

func endIncident(tx *writer.Tx, j *job.Job, policy job.Policy) {
	incident := j.Incident
	tx.AppendTo(view.Subject{Job: j}, routineEntry(j, entry.RoutineRecovered))
	gateway := tx.Gateway(j.Gateway)
	switch {
	case incident.Cause != job.Missed:
		if incident.Alerted && !policy.Ignore && !j.Gone() {
			alertOfRoutine(tx, j, entry.AlertRecovered, incident.Cause, 0)
		}
	case gateway.Missed.Waiting == 0:
		if gateway.Silent { // this is the news of its return
			returned := Watchdog.Entry(entry.GatewayReturned, "")
			returned.Gateway = j.Gateway
			tx.Append(returned)
		}
		if gateway.Silent || gateway.Missed.InAll > 1 || j.Pending() { // one that was only disabled or removed does not work again
			alertOfRoutine(tx, j, entry.AlertRecovered, job.Missed, gateway.Missed.InAll)
		}
	}
}

func alertOfRoutine(tx *writer.Tx, j *job.Job, kind entry.AlertKind, cause job.Result, count int) {
	e := routineEntry(j, entry.AlertRaised)
	e.Actor, e.Obligor, e.Alert, e.Cause, e.Count = Watchdog.Agent, j.Agent, kind, string(cause), count
	e.Text = tx.StoreText(audience.OfJob(tx.State, j.ID).Name)
	tx.AppendTo(view.Subject{Job: j}, e)
}

func routineEntry(j *job.Job, kind entry.Kind) *entry.Entry {
	return &entry.Entry{Kind: kind, Actor: j.Agent, Gateway: j.Gateway, Job: new(j.Job)}
}
