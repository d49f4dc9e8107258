package promise

import "kept/guest/internal/prose"

// Detect returns the promise that reply makes, if it makes one. Of several, it
// returns the one that states the latest time.
func Detect(reply string) (best Promise, found bool) {
	for _, p := range DetectAll(reply) {
		if !found || outranks(p.When, best.When) {
			best, found = p, true
		}
	}
	return best, found
}

// DetectAll returns the different promises that reply makes, at most five.
func DetectAll(reply string) []Promise {
	return In(prose.Read(reply))
}
