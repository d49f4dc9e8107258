package audience

import (
	"kept/guest/wire"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/store"
)

// JobTexts is what is known of a job and must stay erasable. It is stored outside the entries, for as long as the job lasts.
type JobTexts struct {
	Name string        `json:"name,omitempty"`
	Chat wire.Audience `json:"chat,omitzero"` // that it was set for
	// Session is the one whose list of tasks has it. Its key may spell a chat's address.
	Session string `json:"session,omitempty"`
}

func jobKey(id string) string {
	return "job/" + id
}

// OfJob returns what is stored of a job, which may be nothing.
func OfJob(s view.State, id string) JobTexts {
	j, _ := store.Get[JobTexts](s.Tx, store.Texts, jobKey(id))
	return j
}

// SetJob stores a job's texts.
func SetJob(s view.State, id string, j JobTexts) {
	if OfJob(s, id) != j {
		s.Tx.Put(store.Texts, jobKey(id), j)
	}
}

// ForgetJob deletes a job's texts.
func ForgetJob(s view.State, id string) {
	if s.Tx.Raw(store.Texts, jobKey(id)) != nil {
		s.Tx.Delete(store.Texts, jobKey(id))
	}
}
