package working

// ReadingKey is the key in [Readings] of a gateway's turn. With no turn, it is the prefix of all that gateway's.
func ReadingKey(gateway, turn string) string {
	return "reading/" + Key(gateway) + "/" + turn
}
