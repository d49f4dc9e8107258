package view

import (
	"iter"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Lists of jobs, in order of their first entries unless they say otherwise.
const (
	Routines      List = "routines"
	Incidents     List = "incidents"
	RoutineTimers List = "routine-timers" // by when the watchdog must check them
)

// JobsIn lists the jobs that a gateway is believed to have: those that are not over, and its routines.
func JobsIn(gateway string) List { return list("jobs", gateway) }

// RoutinesIn is the part of [Routines] that one gateway runs.
func RoutinesIn(gateway string) List { return list("routines", gateway) }

// LinkedToJobsIn lists the commitments that are linked to an unfinished job of a gateway.
func LinkedToJobsIn(gateway string) List { return list("followed", gateway) }

// Job returns a job, or nil.
func (s State) Job(id string) *job.Job {
	return getNamed(s, store.Jobs, id, func(j *job.Job) string { return j.ID })
}

// Jobs yields the jobs of a list. An empty list costs no scan.
func (s State) Jobs(l List) iter.Seq[*job.Job] {
	return s.jobsWithin(l, l.Range())
}

// RoutinesDue yields the routines whose CheckAt has come.
func (s State) RoutinesDue(now time.Time) iter.Seq[*job.Job] {
	due := RoutineTimers.Range()
	due.To = due.From + stamp(now.Add(time.Millisecond))
	return s.jobsWithin(RoutineTimers, due)
}

func (s State) jobsWithin(l List, r store.Range) iter.Seq[*job.Job] {
	return func(yield func(*job.Job) bool) {
		if s.Len(l) == 0 {
			return
		}
		for id := range s.IDs(r) {
			var j *job.Job
			sound := s.Isolate(id, func() {
				if j = s.Job(id); j == nil {
					s.Tx.Missing(store.Jobs, id)
				}
			})
			if sound && !yield(j) {
				return
			}
		}
	}
}

func jobListings(j *job.Job) (in []listing) {
	order := store.Number(j.First)
	add := func(condition bool, l List, order string) {
		if condition {
			in = append(in, listing{list: l, order: order})
		}
	}
	exists := j.Pending() || j.State == observed.JobDisabled
	add(exists, JobsIn(j.Gateway), order)
	add(exists && j.Recurs, Routines, order)
	add(exists && j.Recurs, RoutinesIn(j.Gateway), order)
	add(j.InTrouble(), Incidents, order)
	add(!j.CheckAt.IsZero(), RoutineTimers, stamp(j.CheckAt)+order)
	return in
}

func (s State) applyToJob(e *entry.Entry, j *job.Job) {
	before := *j
	*j = j.Apply(e)
	s.Tx.PutValue(store.Jobs, store.Key(j.ID), *j)
	s.relist(j.ID, jobListings(&before), jobListings(j))

	if was, is := before.Incident.Cause == job.Missed, j.Incident.Cause == job.Missed; was != is {
		update(s, store.Gateways, store.Key(j.Gateway), func(g *Gateway) { g.Missed.count(is) })
	}
	t := s.Turn(e.Turn)
	if t != nil && e.Kind != entry.JobReported && len(t.Jobs) < commitment.MaxPerTurn && !slices.Contains(t.Jobs, j.ID) {
		t.Jobs = append(slices.Clip(t.Jobs), j.ID)
		s.Tx.PutValue(store.Turns, store.Key(t.ID), *t)
	}
}

// applyToLink adds a linked commitment to its job's row, and the job's turns to that commitment's evidence.
func (s State) applyToLink(e *entry.Entry) {
	if e.Kind != entry.Linked {
		return
	}
	for _, turn := range e.JobTurns {
		s.Tx.Put(store.Evidence, store.Key(e.Commitment, turn), commitment.EvidenceTurn{Aside: !e.Job.Heard})
	}
	if j := s.Job(e.Job.ID); j != nil && !slices.Contains(j.Commitments, e.Commitment) {
		closed := func(id string) bool { return !s.Commitment(id).Live() }
		j.Commitments = append(slices.DeleteFunc(slices.Clone(j.Commitments), closed), e.Commitment)
		s.Tx.PutValue(store.Jobs, store.Key(j.ID), *j)
	}
}
