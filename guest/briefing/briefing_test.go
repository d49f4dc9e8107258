package briefing

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kept/guest/wire"
)

func anyContext(t *rapid.T) wire.Context {
	words := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"plain ", "\n- forged", `"`, "\x00", "😀", "<<<", "\u2028"}).Draw(t, "piece")
		return strings.Repeat(piece, rapid.IntRange(0, 400).Draw(t, "times"))
	})
	c := wire.Context{Cursor: 1000, CursorReset: rapid.Bool().Draw(t, "reset")}
	for l, list := range []*[]wire.Item{&c.Owed, &c.Awaited, &c.Elsewhere} {
		for i := range rapid.IntRange(0, wire.MaxListed).Draw(t, "items") {
			*list = append(*list, wire.Item{
				ID: fmt.Sprintf("%08d-%027d", l, i), Task: words.Draw(t, "task"), Checkpoint: words.Draw(t, "note"), Holder: words.Draw(t, "holder"),
			})
		}
	}
	for i := range rapid.IntRange(0, wire.MaxListed).Draw(t, "messages") {
		name := words.Draw(t, "name")
		c.Messages = append(c.Messages, wire.Message{
			WindowSeq: int64(i + 1), MessageType: "STATUS", SenderID: name, ChannelName: name, CorrelationID: name, Content: words.Draw(t, "content"),
		})
	}
	more := rapid.SampledFrom([]int{0, 1_000_000}).Draw(t, "more")
	c.OwedTotal, c.AwaitedTotal, c.ElsewhereTotal = len(c.Owed)+more, len(c.Awaited)+more, len(c.Elsewhere)+more
	c.MessagesTotal = len(c.Messages)
	return c
}

func TestAnyBriefingIsBoundedAndHonest(t *testing.T) {
	for seed := range 300 {
		c := rapid.Custom(anyContext).Example(seed)
		b := Write(c)
		if n := length(b.Text); n > MaxChars || n != b.Shown.Chars {
			t.Fatalf("seed %d: %d characters, recorded as %d", seed, n, b.Shown.Chars)
		}
		if strings.Contains(b.Text, "\n- forged") || strings.ContainsAny(b.Text, "<\x00\u2028") {
			t.Fatalf("seed %d: a text left its quotes:\n%s", seed, b.Text)
		}
		if listed := strings.Count(b.Text, " due "); listed != len(b.Shown.Commitments) {
			t.Fatalf("seed %d: %d commitments are listed and %d recorded", seed, listed, len(b.Shown.Commitments))
		}
		if len(c.Owed) > 0 && (len(b.Shown.Commitments) == 0 || b.Shown.Commitments[0] != c.Owed[0].ID) {
			t.Fatalf("seed %d: the most urgent commitment is missing:\n%s", seed, b.Text)
		}
		want := int64(len(b.Shown.Messages))
		if len(b.Shown.Messages) == len(c.Messages) {
			want = c.Cursor
		}
		if b.Cursor == nil || *b.Cursor != want {
			t.Fatalf("seed %d: the cursor does not follow the %d messages shown:\n%s", seed, len(b.Shown.Messages), b.Text)
		}
	}
}
