package faults

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"kept/host/testbed"
)

var soak = os.Getenv("KEPT_SOAK") != ""

// form chooses a size by the form of the run.
func form[T any](short, long T) T {
	if soak {
		return long
	}
	return short
}

func seed(t *testing.T) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv("KEPT_SEED"), "1"), 10, 64)
	testbed.Check(t, err)
	return n
}

func dice(t *testing.T) *rand.Rand {
	return rand.New(rand.NewPCG(seed(t), 0))
}
