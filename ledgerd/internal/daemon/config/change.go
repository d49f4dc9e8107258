package config

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Change is what a running daemon makes of a file that was saved again.
type Change struct {
	// Config is the new settings, with the running values of those that need a restart.
	Config *Config
	// NeedRestart is the keys whose new values wait for the next start.
	NeedRestart []string
	// Overridden is the keys that were changed in the file, and for which the daemon has a flag.
	Overridden []string
}

// ChangeTo compares the settings with which a daemon started to those that are saved now.
func (c *Config) ChangeTo(next Config) Change {
	change := Change{Config: &next}
	keep := func(key string, running string, saved *string) {
		if *saved != running {
			*saved, change.NeedRestart = running, append(change.NeedRestart, key)
		}
	}
	keep("listen", c.Listen, &next.Listen)
	keep("tls_cert", c.TLSCert, &next.TLSCert)
	keep("tls_key", c.TLSKey, &next.TLSKey)
	keep("store", c.Store, &next.Store)
	keep("key_file", c.KeyFile, &next.KeyFile)

	flags, before, after := reflect.ValueOf(c.flags), reflect.ValueOf(c.inFile), reflect.ValueOf(next.inFile)
	for i, field := range reflect.VisibleFields(flags.Type()) {
		if !flags.Field(i).IsZero() && !reflect.DeepEqual(before.Field(i).Interface(), after.Field(i).Interface()) {
			change.Overridden = append(change.Overridden, field.Tag.Get("toml"))
		}
	}
	return change
}

// Flags returns the flags that override the file.
func (c *Config) Flags() Settings {
	return c.flags
}

// Parts names what the file declares, in order and without any value: each key, and each gate and budget as a whole. A file
// that is only half written lacks parts that it had before, even where it is valid.
func (c *Config) Parts() []string {
	return c.parts
}

func (f *file) parts(keys lines) []string {
	parts := slices.Collect(maps.Keys(keys))
	whole := func(table any) {
		text, _ := json.Marshal(table) // it fails only for a number that reading the table has refused
		parts = append(parts, fmt.Sprintf("%.8x", sha256.Sum256(text)))
	}
	for _, gate := range f.Gate {
		whole(gate)
	}
	for _, gate := range f.Coding.Gate {
		whole(gate)
	}
	for _, budget := range f.Budget {
		whole(budget)
	}
	slices.Sort(parts)
	return parts
}
