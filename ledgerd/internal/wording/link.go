package wording

import (
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// linkRoot stands where a browser has its own random path. The dashboard sends each browser on from there.
const linkRoot = "/ui/go/"

// alertPages names the dashboard's page for the alerts that are about no commitment. The others belong to the overview.
var alertPages = map[entry.AlertKind]string{
	entry.AlertRoutine: "routines", entry.AlertRecovered: "routines",
	entry.AlertBudget: "spending",
	entry.AlertSilent: "health", entry.AlertReturned: "health", entry.AlertRewound: "health", entry.AlertDamaged: "health",
	entry.AlertFull: "commitments",
}

// Link returns the address of an alert's page, or nothing if public_url is not set. It holds no secret and nobody's words.
func Link(s writer.Snapshot, alert *entry.Entry) string {
	page := alertPages[alert.Alert]
	if page == "" && alert.Commitment != "" {
		page = "story?id=" + display.ShortID(alert.Commitment)
	}
	return linkTo(s, page)
}

// InboxLink is [Link] for a message of several alerts.
func InboxLink(s writer.Snapshot) string {
	return linkTo(s, "")
}

func linkTo(s writer.Snapshot, page string) string {
	if s.Config.PublicURL == "" {
		return ""
	}
	return s.Config.PublicURL + linkRoot + page
}
