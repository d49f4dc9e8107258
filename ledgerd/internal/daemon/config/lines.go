package config

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lines maps a key such as "plan.0.stage.1.queue" to the line that sets it.
type lines map[string]int

// locate indexes a document that has already been decoded without error.
func locate(doc []byte) lines {
	found := lines{}
	latest := map[string]int{} // the index of the last table of each array
	table := ""
	var p unstable.Parser
	for p.Reset(doc); p.NextExpression(); {
		expr := p.Expression()
		path, line := "", 0
		if expr.Kind == unstable.KeyValue {
			path = table
		}
		for keys := expr.Key(); keys.Next(); {
			line = p.Shape(keys.Node().Raw).Start.Line
			path += "." + strings.ToLower(string(keys.Node().Data))
			if found[path[1:]] == 0 { // a table that only a deeper one declares
				found[path[1:]] = line
			}
			n, isArray := latest[path]
			if expr.Kind == unstable.ArrayTable && keys.IsLast() {
				if isArray {
					n++
				}
				latest[path], isArray = n, true
			}
			if isArray {
				path += fmt.Sprint(".", n)
			}
		}
		if expr.Kind != unstable.KeyValue {
			table = path
		}
		found[path[1:]] = line
	}
	return found
}

// of returns the line of key or, if it is not written, of the nearest table that should hold it.
func (l lines) of(key string) int {
	for l[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndex(key, ".")]
	}
	return l[key]
}
