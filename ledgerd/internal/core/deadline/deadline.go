// Package deadline is the former name of the typed half of package when.
package deadline

import "kept/guest/when"

// These are [when.Parse] and [when.Past].
var (
	Parse = when.Parse
	Past  = when.Past
)
