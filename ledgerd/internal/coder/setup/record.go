package setup

import "encoding/json"

// record is the little that cannot be told from the files afterwards: how they were before Kept was added. It has none of
// the person's settings.
type record struct {
	Hooks empties `json:"hooks"`
	Tools empties `json:"tools"`
	// Allowed says that the person had allowed Kept's tools themselves.
	Allowed bool `json:"allowed,omitempty"`
	// Trusted has the hashes that Kept has had Codex trust, each with the hash that stood in its place before, or "".
	Trusted map[string]string `json:"trusted"`
}

// empties has the lists and objects of a file that were empty, with their text, or missing, with nil. The key "" is the file.
type empties map[string]*string

func (p Program) recordFile() string {
	return "connected-" + p.Name + ".json"
}

// Connected reports whether the program has been connected to its data directory, and not disconnected since.
func (p Program) Connected() bool {
	return p.Dir.Has(p.recordFile())
}

// readRecord returns an empty record if there is none. Disconnect then leaves an empty list or two behind.
func (p Program) readRecord() *record {
	r := &record{Hooks: empties{}, Tools: empties{}, Trusted: map[string]string{}}
	if text, err := p.Dir.Read(p.recordFile()); err == nil {
		_ = json.Unmarshal([]byte(text), r) // as far as it goes
	}
	return r
}

func (p Program) writeRecord(r *record) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return p.Dir.Write(p.recordFile(), string(text))
}
