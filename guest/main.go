//go:build wasip1

// Command guest is the WebAssembly module that makes the plugin's decisions. It only exports
// [hooks.Guest] through the Extism ABI. Build it with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o bin/guest.wasm ./guest
package main

import (
	"github.com/extism/go-pdk"

	"kept/guest/hooks"
)

var guest = hooks.New()

// Configure takes the settings, and answers with the fields that each hook needs.
//
//go:wasmexport configure
func Configure() int32 {
	hooks.Warm()
	return respond(guest.Configure(pdk.Input()))
}

// Handle answers one hook.
//
//go:wasmexport handle
func Handle() int32 {
	return respond(guest.Handle(pdk.Input()))
}

func respond(output []byte, err error) int32 {
	if err != nil {
		pdk.SetError(err)
		return 1
	}
	pdk.Output(output)
	return 0
}

func main() {}
