package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/guest/fence"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// Manifest lists, for each hook, the fields that a host copies into its envelope. Nothing else of a hook enters the guest.
//
// It is derived from the struct that each hook's handler takes. A field of that struct is copied if it has the tag from:
//
//	Run string `from:"context.runId event.runId" max:"key"`
//
// Its name in the envelope is its own with a small first letter, or that of its json tag. Its shape follows from its type.
// The tags are:
//
//	from    the paths of [Field.From]
//	max     the name of a size in [sizes]
//	as      a shape other than its type's
//	urgent  the name of a pattern in [urgentPatterns]
//	if      "conversation", "reader" or "gates": the field is copied only with conversation access, with that and the
//	        reader, or if there are gates
type Manifest map[string][]Field

// Field is one value to copy. It is left out if no path leads to a value of its shape.
type Field struct {
	Name string `json:"name"`
	// From lists dotted paths into {event, context, host}; the first that fits is taken. host is what the host
	// itself knows: whether the sender is the owner. The step "@assistant" takes
	// a list's last assistant message, looking back no further than a user message or [MaxLookback]. The step "@talk" takes
	// the texts of a list's last [MaxTalk] assistant messages that have text and end in a tool call. It looks only at those that
	// led to the last [MaxTalkAnswers] answers, within [MaxLookback], so a long session costs no more than a short one.
	From []string `json:"from"`
	As   Shape    `json:"as"`
	// Max bounds a text in UTF-16 units.
	Max int `json:"max,omitempty"`
	// Urgent is a regular expression. A host may put off a hook about a tool or a run's progress, and answer nothing,
	// unless one of its texts matches its field's. The envelope then has "putOff": true.
	Urgent string `json:"urgent,omitempty"`
}

// Shape says which values fit a [Field], and what is copied of them.
type Shape string

// The shapes.
const (
	AsText    Shape = "text"    // a string that is not empty, cut to Max
	AsContent Shape = "content" // the same, or the text blocks of a list joined by line breaks
	AsNumber  Shape = "number"  // a finite number
	AsBool    Shape = "bool"    // a boolean
	AsTruthy  Shape = "truthy"  // true for anything but null, false, 0 and ""
	AsObject  Shape = "object"  // true for an object that is not a list
	AsTexts   Shape = "texts"   // [Texts], breadth first and by sorted key; each value costs its length plus [ValueCost]
	// AsOutline is any value as JSON, with each text cut to Max. It has the first [MaxOutlined] values, depth first and by
	// sorted key, and [MaxOutlinedList] of one list.
	AsOutline Shape = "outline"
)

// Bounds on a host's work.
const (
	MaxLookback    = 1000
	MaxTalk        = 32
	MaxTalkAnswers = 4
	ValueCost      = 16

	MaxOutlined     = 100
	MaxOutlinedList = 20
)

// Texts is every string, number and boolean inside a value.
type Texts struct {
	Texts []string `json:"texts,omitempty"`
	// Incomplete says that the value was too large or could not be read. Texts is then empty.
	Incomplete bool `json:"incomplete,omitempty"`
}

const (
	maxWord  = 64
	maxReply = 64 << 10
	// maxScript bounds the command or the patch that is searched for paths.
	maxScript = 64 << 10
)

func sizes(s Settings) map[string]int {
	named := map[string]int{
		"word": maxWord, "name": 200, "id": wire.MaxID, "key": 2048, "prompt": 4 << 10, "text": wire.MaxText, "reply": maxReply,
		"command": effect.MaxCommand, "script": maxScript, "arguments": 256 << 10, "scheme": len(resourceScheme),
		"request": 4 << 10, "argument": 1500, "result": tracker.MaxResult,
		// Of a sent message that it may not read, the guest takes one character, which tells OpenClaw's notices from answers.
		"sent": 2,
	}
	if s.ConversationAccess {
		named["sent"] = maxReply
	}
	if s.reads() {
		named["request"] = wire.MaxText
	}
	return named
}

// urgentPatterns makes urgent a run's end, and a call that may name the data directory.
func urgentPatterns(s Settings) map[string]string {
	named := map[string]string{"end": "^(end|error)$"}
	if s.LedgerRoot != "" {
		named["path"] = fence.Suspect(s.LedgerRoot)
		named["patch"] = `(File|Move to): .*(` + named["path"] + `)` // each patch has stars of its own
	}
	return named
}

var shapes = map[reflect.Type]Shape{
	reflect.TypeFor[string](): AsText, reflect.TypeFor[Texts](): AsTexts, reflect.TypeFor[json.RawMessage](): AsOutline,
	reflect.TypeFor[float64](): AsNumber, reflect.TypeFor[*float64](): AsNumber,
	reflect.TypeFor[bool](): AsTruthy, reflect.TypeFor[*bool](): AsBool,
}

func manifest(s Settings) Manifest {
	size, urgent := sizes(s), urgentPatterns(s)
	wanted := map[string]bool{"": true, "conversation": s.ConversationAccess, "reader": s.reads(), "gates": len(s.Gates) > 0}
	m := Manifest{}
	for name, h := range hooks {
		for _, f := range reflect.VisibleFields(h.input) {
			if from := f.Tag.Get("from"); from != "" && wanted[f.Tag.Get("if")] {
				m[name] = append(m[name], Field{
					Name: cmp.Or(f.Tag.Get("json"), strings.ToLower(f.Name[:1])+f.Name[1:]), From: strings.Fields(from),
					As: cmp.Or(Shape(f.Tag.Get("as")), shapes[f.Type]), Max: size[f.Tag.Get("max")], Urgent: urgent[f.Tag.Get("urgent")],
				})
			}
		}
	}
	// Other hooks share these fields, but only this one may have to refuse a call or announce it.
	before := func(name string) *Field {
		fields := m["before_tool_call"]
		return &fields[slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })]
	}
	before("run").Urgent = "^" + wakePrefix
	before("tool").Urgent = "casehub_|(message|spawn|agent|task)$"
	before("command").Urgent, before("command").Max = urgent["path"], maxScript
	return m
}

// hook is a handler and the type of its argument.
type hook struct {
	input  reflect.Type
	handle func(g *Guest, envelope []byte) error
}

// timed is part of every handler's argument.
type timed struct {
	At int64 // Unix milliseconds
}

func (t timed) time() int64 { return t.At }

// queried is the host's reply to an [Answer.Query]. Context is nil if the daemon gave none.
type queried struct {
	Asked   bool
	Context *wire.Context
}

func on[Input interface{ time() int64 }](handler func(*Guest, *Input)) hook {
	return hook{input: reflect.TypeFor[Input](), handle: func(g *Guest, envelope []byte) error {
		var in Input
		if json.Unmarshal(envelope, &in) != nil {
			// The decoder's own message could quote a tool's arguments.
			return errors.New("the envelope is not JSON of the shape that the manifest asks for")
		}
		g.now = in.time()
		g.tracker.SetTime(g.now)
		handler(g, &in)
		return nil
	}}
}
