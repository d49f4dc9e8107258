package store

import "slices"

// Table names a set of rows. The names are part of the stored format.
type Table string

// The log, which is the truth.
const (
	Entries Table = "entries" // by seq: the entry's exact bytes
	Hashes  Table = "hashes"  // by seq: the tree nodes that the entry completed
	Texts   Table = "texts"   // by salted hash: the only place that holds free text
	Meta    Table = "meta"    // the tree's head and the ledger's identity
)

// Views, which follow from the log alone.
const (
	Commitments Table = "commitments"
	Turns       Table = "turns"
	Evidence    Table = "witnesses" // by commitment and turn: the turns that count as its evidence
	Jobs        Table = "jobs"
	Gates       Table = "gates"
	Cases       Table = "cases"
	Messages    Table = "messages"
	Wakes       Table = "wakes"
	Alerts      Table = "alerts"
	Gateways    Table = "gateways"
	Tallies     Table = "tallies"
	Spending    Table = "spending" // by agent and time: what models used
	Lists       Table = "lists"    // ordered indexes, each row holding an id
	Counters    Table = "counters" // the length of each list, and other running totals
)

// Working state, which is durable but not history.
const (
	Producers     Table = "producers"     // each gateway's last ping
	Boots         Table = "boots"         // the last event stored of each boot
	Announcements Table = "announcements" // digests of the tool calls now in flight
	Agents        Table = "agents"        // every agent that has called
	Receivers     Table = "receivers"     // how far each alert receiver has got
	Credentials   Table = "credentials"   // hashes of gateway tokens and dashboard sign-ins
)

// ViewTables lists the tables that can be rebuilt from the log.
func ViewTables() []Table {
	return []Table{Commitments, Turns, Evidence, Jobs, Gates, Cases, Messages, Wakes, Alerts, Gateways, Tallies, Spending, Lists, Counters}
}

// IsView reports whether t can be rebuilt from the log.
func (t Table) IsView() bool {
	return slices.Contains(ViewTables(), t)
}

// Tables lists every table. The tree's head comes last, so a copy that was cut short does not look like a ledger.
func Tables() []Table {
	return slices.Concat([]Table{Entries, Hashes, Texts}, ViewTables(),
		[]Table{Producers, Boots, Announcements, Agents, Receivers, Credentials, Meta})
}
