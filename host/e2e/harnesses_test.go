//go:build runtimes

package e2e

import (
	"testing"

	"kept/host/gateway"
)

func TestRuntimeCodex(t *testing.T)     { onRuntime(t, gateway.Codex) }
func TestRuntimeClaudeCLI(t *testing.T) { onRuntime(t, gateway.ClaudeCLI) }
