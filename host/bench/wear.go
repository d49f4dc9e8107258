package main

import (
	"fmt"

	"kept/guest/wire"
	"kept/host/testbed"
)

// wear compares a daemon that has been at work with a fresh one that owes the same.
func wear(t testbed.T) {
	const closed, pings = 30_000, 90_000
	const ping = `{"gateway":"g","boot":"b","agents":["main"],"protocol":3,"held":["main"]}` // which is answered at once
	fresh, worn := startDaemon(t), startDaemon(t)
	for _, d := range []*daemon{fresh, worn} {
		d.promise(`{"agentId":"main","task":"send the invoice","deadline":"48h"}`)
		d.call(wire.PollPath, ping)
	}
	each(closed, 8, func(int) {
		id := worn.promise(`{"agentId":"main","task":"work"}`)
		worn.call("/openclaw/plugin/done", fmt.Sprintf(`{"agentId":"main","commitmentId":%q}`, id))
	})
	against := func(what, path, body string) {
		p50 := alternate(500, timed(func() { worn.call(path, body) }), timed(func() { fresh.call(path, body) }))
		compare(what+", p50 / fresh", "ms", p50[0], p50[1], atMost(2))
	}
	against("the injection after 30,000 closed", wire.ContextPath, `{"agent":"main","conversation":"agent:main:main","first":true}`)
	against("list after 30,000 closed", "/v1/commitments", "")
	each(pings, 1, func(int) { worn.call(wire.PollPath, ping) })
	against("status after 90,000 pings", "/v1/status", "")
}
