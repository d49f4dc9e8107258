package host_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kept/host/testbed"
)

// hasHeading reports whether a link to an anchor finds a heading of the page.
func hasHeading(page, anchor string) bool {
	words := strings.ReplaceAll(regexp.QuoteMeta(anchor), "-", "[- ]")
	return regexp.MustCompile(`(?im)^#+ ` + words + `$`).MatchString(strings.NewReplacer("'", "", ",", "").Replace(page))
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	links := 0
	for path, page := range testbed.Manual(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			links++
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			text, _ := os.ReadFile(target) // a folder has none
			if err != nil || link[2] != "" && !hasHeading(string(text), link[2]) {
				t.Errorf("%s links to %s, which is not there", path, link[0][1:])
			}
		}
	}
	if links == 0 {
		t.Error("the manual has no link")
	}
}

func TestTheManualHasEachSettingOfThePlugin(t *testing.T) {
	var manifest struct {
		ConfigSchema struct {
			Properties map[string]struct{ Default any }
		}
	}
	text, err := os.ReadFile(testbed.Root(t, "plugin-loader/openclaw.plugin.json"))
	testbed.Check(t, err)
	testbed.Check(t, json.Unmarshal(text, &manifest))
	if manifest.ConfigSchema.Properties == nil {
		t.Fatal("the plugin has no setting")
	}
	_, section, _ := strings.Cut(testbed.Page(t, "reference/settings.md"), "\n## The plugin")
	for key, setting := range manifest.ConfigSchema.Properties {
		row := regexp.MustCompile("(?m)^\\| [^|]*`" + key + "`[^|]*\\| (.*?) \\|").FindStringSubmatch(section)
		_, isList := setting.Default.([]any)
		switch {
		case row == nil:
			t.Errorf("the manual lacks the setting %s", key)
		case setting.Default != nil && !isList && row[1] != fmt.Sprint("`", setting.Default, "`"):
			t.Errorf("the manual says that %s is %s by default, and it is %v", key, row[1], setting.Default)
		}
	}
}

func TestTheManualHasEachRoute(t *testing.T) {
	source, err := os.ReadFile(testbed.Root(t, "ledgerd/internal/serve/api/api.go"))
	testbed.Check(t, err)
	routes := regexp.MustCompile(`"((?:GET|POST) /\S+)"`).FindAllStringSubmatch(string(source), -1)
	if routes == nil {
		t.Fatal("api.go has no route")
	}
	page := testbed.Page(t, "reference/http.md")
	for _, route := range routes {
		if !strings.Contains(page, "`"+strings.ReplaceAll(route[1], "...", "")+"`") {
			t.Errorf("the manual lacks %s", route[1])
		}
	}
}
