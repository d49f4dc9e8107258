package report

import (
	"encoding/csv"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

var csvHeader = []string{
	"id", "obligor", "requester", "task", "origin", "state", "verdict", "evidence",
	"openedAt", "firstDeadline", "deadline", "closedAt", "late", "outcome", "conversation",
}

// CSV writes every commitment, oldest first, for a spreadsheet. Like the other export, it names no chat.
func CSV(w io.Writer, s writer.Snapshot) error {
	return Sheet(w, csvHeader, func(yield func([]string) bool) {
		concealed := map[string]string{}
		for c := range s.InBulk(view.Bulk{Chunk: MaxList}).In(view.All) {
			var verdict, counts string
			if c.Evidence != nil && !c.Kind().Vote {
				verdict, counts = string(c.Evidence.Verdict), c.Evidence.Counts()
			}
			conversation := s.ConversationOf(c)
			if _, known := concealed[conversation]; !known {
				if len(concealed) == MaxList {
					clear(concealed)
				}
				concealed[conversation] = s.Concealed(conversation)
			}
			row := []string{
				c.ID, c.Holder.Agent, c.Terms.Requester, s.Words(c.Name()), string(c.Terms.Origin), string(c.State()), verdict, counts,
				instant(c.Terms.OpenedAt), instant(c.Due.First), instant(c.Due.At), instant(c.End.At),
				strconv.FormatBool(!c.Live() && c.Score.Late), s.Words(c.End.Outcome), concealed[conversation],
			}
			if !yield(row) {
				return
			}
		}
	})
}

// Sheet writes rows as CSV in which no cell is a formula.
func Sheet(w io.Writer, header []string, rows iter.Seq[[]string]) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil { // without it, Excel does not read UTF-8
		return err
	}
	sheet := csv.NewWriter(w)
	if err := sheet.Write(header); err != nil {
		return err
	}
	for row := range rows {
		for i := range row {
			row[i] = cell(row[i])
		}
		if err := sheet.Write(row); err != nil {
			return err
		}
	}
	sheet.Flush()
	return sheet.Error()
}

func instant(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

// cell keeps a spreadsheet from taking text for a formula, also where it splits rows at semicolons.
func cell(text string) string {
	parts := strings.Split(display.Line(text), ";")
	for i, part := range parts {
		if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(part, ` "`)); strings.ContainsRune("=+-@＝＋－＠", first) {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
