package faults

import (
	"testing"

	"kept/host/linear"
	"kept/host/testbed"
)

func TestLinearizable(t *testing.T) {
	d := testbed.NewDaemon(t, linear.Config)
	d.Race = true
	d.Start(t)
	t.Logf("%+v", linear.Run(t, []linear.Daemon{{URL: d.URL, Token: d.OperatorToken(t)}}, seed(t), form(3, 60)))
	d.Run(t, "verify")
}
