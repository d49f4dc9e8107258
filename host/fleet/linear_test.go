package fleet

import (
	"testing"

	"kept/host/linear"
	"kept/host/testbed"
)

func TestLinearizableAcrossDaemons(t *testing.T) {
	f := newFleet(t, testbed.StartPostgres(t), 2, linear.Config)
	var daemons []linear.Daemon
	for _, d := range f.daemons {
		daemons = append(daemons, linear.Daemon{URL: d.URL, Token: d.OperatorToken(t)})
	}
	t.Logf("%+v", linear.Run(t, daemons, 1, 5))
	f.daemons[1].Run(t, "verify")
}
