package wire

import "testing"

func TestOneChatInManySpellings(t *testing.T) {
	topic := Audience{Channel: "telegram", To: "telegram:group:-1001:topic:7"}
	for other, want := range map[Audience]bool{
		{Channel: "telegram", To: "-1001", Thread: "7", Account: "default"}: true,
		{Channel: "telegram", To: "-1001", Thread: "8"}:                     false,
		{Channel: "telegram", To: "-1001"}:                                  false,
		{Channel: "slack", To: "-1001", Thread: "7"}:                        false,
		{}: false,
	} {
		if topic.Same(other) != want || other.Same(topic) != want {
			t.Errorf("%+v: want %v", other, want)
		}
	}
}

func TestAudienceOfKey(t *testing.T) {
	for key, want := range map[string]Audience{
		"agent:main:telegram:direct:42":            {Channel: "telegram", To: "42", Direct: true},
		"agent:main:telegram:bot2:direct:42":       {Channel: "telegram", Account: "bot2", To: "42", Direct: true},
		"agent:main:telegram:group:-1001:topic:7":  {Channel: "telegram", To: "-1001:topic:7"},
		"agent:main:slack:channel:c1:thread:17.02": {Channel: "slack", To: "c1", Thread: "17.02"},
		"agent:main:main":                          {},
		"agent:main:direct:42":                     {},
		"global":                                   {},
	} {
		if got, named := AudienceOfKey(key); got != want || named != (want != Audience{}) {
			t.Errorf("%s: got %+v, %v", key, got, named)
		}
	}
}

// A command names its chat otherwise than a message does, and must find that chat's work and no other's.
func TestACommandsChatIsItsMessages(t *testing.T) {
	pairs := [][2]Audience{
		{{Channel: "discord", To: "discord:81"}, {Channel: "discord", To: "user:81"}},
		{{Channel: "discord", To: "discord:group:600"}, {Channel: "discord", To: "channel:600"}},
		{{Channel: "discord", To: "discord:channel:501"}, {Channel: "discord", To: "channel:501", Thread: "501"}},
		{{Channel: "slack", To: "slack:channel:C02"}, {Channel: "slack", To: "team:T1:channel:C02"}},
		{{Channel: "slack", To: "slack:channel:team:T1:channel:C02", Thread: "1.2"}, {Channel: "slack", To: "c02:thread:1.2"}},
		{{Channel: "imessage", To: "imessage:group:42"}, {Channel: "imessage", To: "chat_id:42"}},
		{
			{Channel: "imessage", To: "auto:+15550100", Direct: true, Person: "+15550100"},
			{Channel: "imessage", To: "chat_id:7", Direct: true, Person: "+15550100"},
		},
		{{Channel: "signal", To: "signal:+15550101"}, {Channel: "signal", To: "+15550101"}},
		{{Channel: "matrix", To: "matrix:channel:!All:example.org"}, {Channel: "matrix", To: "room:!All:example.org"}},
	}
	for i, command := range pairs {
		for j, message := range pairs {
			if command[0].Same(message[1]) != (i == j) {
				t.Errorf("%+v and %+v: want the same chat to be %v", command[0], message[1], i == j)
			}
		}
	}
}
