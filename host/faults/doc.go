// Package faults holds seeded tests that put the real ledgerd through crashes, damage, a full disk and
// hostile load. docs/reference/limits.md says what it does under each.
//
// The short form is the default. KEPT_SOAK=1 asks for the long one, and KEPT_SEED for other dice.
package faults
