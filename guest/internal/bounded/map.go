package bounded

// MapKeys is how many of its latest keys a [Map] is sure to have. It has at most twice as many.
const MapKeys = 2048

// Map forgets the keys that have gone unused the longest. The zero Map is empty.
type Map[K comparable, V any] struct {
	young, old map[K]V
}

// Get returns the key's value, or the zero value. It counts as a use of the key.
func (m *Map[K, V]) Get(key K) V {
	value, ok := m.young[key]
	if ok {
		return value
	}
	if value, ok = m.old[key]; ok {
		m.Put(key, value)
	}
	return value
}

// Put sets the key's value.
func (m *Map[K, V]) Put(key K, value V) {
	if m.young == nil || len(m.young) >= MapKeys {
		m.young, m.old = map[K]V{}, m.young
	}
	m.young[key] = value
}

// Len is the number of values stored.
func (m *Map[K, V]) Len() int {
	return len(m.young) + len(m.old)
}
