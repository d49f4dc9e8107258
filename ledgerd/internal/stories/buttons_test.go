package stories

import (
	"slices"
	"strconv"

	"kept/guest/wire"
)

// showButtons notes a message's buttons, and returns a line for each row of them.
func (w *world) showButtons(rows [][]wire.Button) (lines string) {
	for _, row := range rows {
		separator := "\n"
		for _, b := range row {
			lines, separator = lines+separator+"["+b.Label+"]", " "
		}
		w.buttons = append(w.buttons, row...)
	}
	return lines
}

func (w *world) press(person, label, back string) {
	labelled := slices.DeleteFunc(slices.Clone(w.buttons), func(b wire.Button) bool { return b.Label != label })
	skipped, _ := strconv.Atoi(back)
	if skipped >= len(labelled) {
		w.say("there is no button %s", label)
		return
	}
	reply := w.command(person, "", labelled[len(labelled)-1-skipped].Press, map[string]string{})
	w.say("%s%s", map[bool]string{true: "EDIT "}[reply.Replaces], reply.Text)
}
