// Package fleet tests several real daemons on one real PostgreSQL server, from outside. docs/fleet.md
// states what they show.
package fleet
