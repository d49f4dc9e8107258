package tool

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Fingerprint identifies a call by its tool and its arguments, however they were spelled, and gives neither
// away. It is empty for a call that would be refused.
func (tools *Toolset) Fingerprint(name string, raw []byte) string {
	t := Named(name)
	if t == nil {
		return ""
	}
	args, err := ReadArgs(t.Params, raw)
	if err != nil {
		return ""
	}
	return tools.fingerprint(name, args)
}

func (tools *Toolset) fingerprint(name string, args Args) string {
	mac := hmac.New(sha256.New, tools.Secret)
	_, _ = fmt.Fprintf(mac, "%s %q", name, map[string]string(args)) // fmt sorts the keys; a hash cannot fail
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
