package wording

import (
	"strings"

	"kept/ledgerd/internal/text/display"
)

// SettingsTrouble says why ledgerd.toml, as it was saved, is not wholly in force.
type SettingsTrouble struct{ Title, What, Cure string }

// Message tells the person.
func (t SettingsTrouble) Message() Message {
	return Message{
		Headline: t.Title, Facts: []string{"The trouble: " + t.What + "."}, Detail: "The cure: " + t.Cure + ".",
		Next: step("This is for whoever edited the file."),
	}
}

// SettingsFaulty tells of a file that was refused.
func SettingsFaulty(cause error) *SettingsTrouble {
	return &SettingsTrouble{
		Title: "Your change to Kept's settings has a mistake",
		What:  "ledgerd.toml was not applied, and the earlier settings stay in force: " + display.Cut(display.Line(cause.Error()), 600),
		Cure:  "mend it and save again; Kept cannot start with this file",
	}
}

// SettingsEmpty tells of a file that has lost all its text, which is more often a mishap than a wish.
func SettingsEmpty() *SettingsTrouble {
	return &SettingsTrouble{
		Title: "Kept's settings file is empty or gone",
		What:  "ledgerd.toml is empty or gone, and the earlier settings stay in force; Kept cannot start like this",
		Cure:  "put it back; or, to have the defaults, save it with only a line such as # defaults",
	}
}

// SettingsNotApplied names the keys whose new values are not in force. It returns nil if there are none.
func SettingsNotApplied(needRestart, overridden []string) *SettingsTrouble {
	var what []string
	cure := "run ledgerd stop && ledgerd start"
	if needRestart != nil {
		what = append(what, "a change of "+strings.Join(needRestart, ", ")+" needs a restart")
	}
	if overridden != nil {
		what = append(what, "a flag of ledgerd serve overrides "+strings.Join(overridden, ", "))
		cure = "restart ledgerd serve without that flag"
	}
	if what == nil {
		return nil
	}
	return &SettingsTrouble{
		Title: "Part of your change to Kept's settings is not in force yet",
		What:  "in ledgerd.toml, " + strings.Join(what, ", and ") + "; all else is in force",
		Cure:  cure,
	}
}
