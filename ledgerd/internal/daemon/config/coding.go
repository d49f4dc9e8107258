package config

import (
	"strings"

	"kept/guest/risk"
	"kept/guest/setting"
)

// Coding is the settings of Claude Code and Codex. OpenClaw's agents have theirs in the plugin's settings.
type Coding struct {
	Reader      bool
	ReaderModel string // empty for the model that wrote the reply
	ReadsPerDay int
	Excerpts    bool
	// Gates hold tool calls, where the daemon's own gates hold dones.
	Gates []risk.Rule
}

var defaultCoding = Coding{Reader: true, ReadsPerDay: 500}

type codingTable struct {
	Reader      *bool       `toml:"reader"`
	ReaderModel string      `toml:"reader_model"`
	ReadsPerDay *int        `toml:"reads_per_day"`
	Excerpts    bool        `toml:"excerpts"`
	Gate        []risk.Rule `toml:"gate"`
}

func (f *file) readCoding(c *Config, report reporter) {
	typed := f.Coding
	c.Coding.Reader = typed.Reader == nil || *typed.Reader
	c.Coding.ReaderModel, c.Coding.Excerpts, c.Coding.Gates = strings.TrimSpace(typed.ReaderModel), typed.Excerpts, typed.Gate
	report("coding.reads_per_day", setAtLeast(&c.Coding.ReadsPerDay, typed.ReadsPerDay, 1))
	_, mistakes := setting.ToolGates(typed.Gate)
	for _, err := range mistakes {
		report("coding.gate", err)
	}
}
