// Package host runs Kept's guest on wazero, for programs that are not Node.
//
// It copies from each hook the fields that the guest's manifest names, exactly as the plugin's loader
// does. TestHostsAgree sends every fixture through both and requires equal answers.
package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	extism "github.com/extism/go-sdk"

	"kept/guest/hooks"
	"kept/guest/wire"
)

// Module is a compiled guest.wasm.
type Module struct {
	compiled *extism.CompiledPlugin
}

// Compile prepares wasm once for any number of guests.
func Compile(ctx context.Context, wasm []byte) (*Module, error) {
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: wasm}}}
	compiled, err := extism.NewCompiledPlugin(ctx, manifest, extism.PluginConfig{EnableWasi: true}, nil)
	if err != nil {
		return nil, fmt.Errorf("compile the guest: %w", err)
	}
	return &Module{compiled}, nil
}

// Guest is one instance, with the state of one gateway. It is not safe for concurrent use. After an error
// from [Guest.Handle], start another.
type Guest struct {
	plugin   *extism.Plugin
	manifest hooks.Manifest
}

// Start makes a guest.
func (m *Module) Start(ctx context.Context, settings hooks.Settings) (*Guest, error) {
	plugin, err := m.compiled.Instance(ctx, extism.PluginInstanceConfig{})
	if err != nil {
		return nil, fmt.Errorf("start the guest: %w", err)
	}
	g := &Guest{plugin: plugin}
	if err := g.Configure(ctx, settings); err != nil {
		return nil, errors.Join(err, g.Close(ctx))
	}
	return g, nil
}

// Configure changes the settings. Running turns are kept.
func (g *Guest) Configure(ctx context.Context, settings hooks.Settings) error {
	var manifest hooks.Manifest
	if err := g.call(ctx, "configure", settings, &manifest); err != nil {
		return err
	}
	g.manifest = manifest
	return nil
}

// Hook is one call from the gateway.
type Hook struct {
	Name string
	At   time.Time
	// Event and Context are the hook's two arguments, as encoding/json decodes them into an any.
	Event, Context any
	// Host is what the host itself knows, such as {"owner": true} if the sender is the gateway's owner.
	Host any
	// Asked and Ledger repeat a hook whose answer held a query. Ledger is the daemon's reply, or nil.
	Asked  bool
	Ledger *wire.Context
}

// Envelope is the part of a hook that a guest with this manifest is given, ready to be encoded as JSON.
func (h Hook) Envelope(manifest hooks.Manifest) map[string]any {
	envelope := copyFields(manifest[h.Name], map[string]any{"event": h.Event, "context": h.Context, "host": h.Host})
	envelope["hook"], envelope["at"] = h.Name, h.At.UnixMilli()
	if h.Asked {
		envelope["asked"], envelope["context"] = true, h.Ledger
	}
	return envelope
}

// Handle returns what the guest decides about a hook.
func (g *Guest) Handle(ctx context.Context, h Hook) (hooks.Answer, error) {
	var answer hooks.Answer
	err := g.call(ctx, "handle", h.Envelope(g.manifest), &answer)
	return answer, err
}

// Close ends the guest.
func (g *Guest) Close(ctx context.Context) error {
	return g.plugin.Close(ctx)
}

func (g *Guest) call(ctx context.Context, export string, in, out any) error {
	input, err := json.Marshal(in)
	if err != nil {
		return fmt.Errorf("write the input of the guest's %s: %w", export, err)
	}
	_, output, err := g.plugin.CallWithContext(ctx, export, input)
	if err != nil {
		return fmt.Errorf("the guest's %s failed: %w", export, err)
	}
	return json.Unmarshal(output, out)
}
