package hooks

// remembered is how many of its latest keys a [recent] is sure to hold. It holds at most twice as many.
const remembered = 2048

// recent is a map that forgets the keys that have gone unused the longest. The zero value is empty.
type recent[K comparable, V any] struct {
	young, old map[K]V
}

func (r *recent[K, V]) get(key K) V {
	value, ok := r.young[key]
	if ok {
		return value
	}
	if value, ok = r.old[key]; ok {
		r.put(key, value)
	}
	return value
}

func (r *recent[K, V]) put(key K, value V) {
	if r.young == nil || len(r.young) >= remembered {
		r.young, r.old = map[K]V{}, r.young
	}
	r.young[key] = value
}
