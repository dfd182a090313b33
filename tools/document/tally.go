package document

import (
	"encoding/json"
	"hash/fnv"
	"math/bits"
	"slices"
	"strings"
)

// A tally counts how often each value of a column occurs, in 12 bytes a slot: it keeps 64-bit
// hashes in a table with linear probing, where a map of strings would take five times the room.
type tally struct {
	hashes []uint64
	counts []uint32
	size   int
	// thinned is how many times half of the hashes have been given up, which makes the count an estimate.
	thinned uint
	top     []frequency
}

type frequency struct {
	value string
	count uint32
}

func (f frequency) MarshalJSON() ([]byte, error) { return json.Marshal([]any{f.value, f.count}) }

// hashOf is the same in every run, so that an estimate is too. The last steps, which are
// MurmurHash3's, spread FNV's changes over all the bits.
func hashOf(value string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(value))
	h := sum.Sum64()
	h = (h ^ h>>33) * 0xFF51AFD7ED558CCD
	h = (h ^ h>>33) * 0xC4CEB9FE1A85EC53
	return h ^ h>>33
}

func (t *tally) keeps(hash uint64) bool { return hash&(1<<t.thinned-1) == 0 }

func (t *tally) add(value string) {
	hash := hashOf(value)
	if !t.keeps(hash) {
		return
	}
	if 5*t.size >= 4*len(t.hashes) {
		t.rebuild(max(16, len(t.hashes)*3/2))
	}
	if count := t.insert(hash, 1); count > 1 && t.thinned == 0 {
		t.rank(value, count)
	}
}

func (t *tally) insert(hash uint64, count uint32) uint32 {
	slot, _ := bits.Mul64(hash, uint64(len(t.hashes)))
	for t.counts[slot] != 0 && t.hashes[slot] != hash {
		if slot++; slot == uint64(len(t.hashes)) {
			slot = 0
		}
	}
	if t.counts[slot] == 0 {
		t.size++
	}
	t.hashes[slot] = hash
	t.counts[slot] += count
	return t.counts[slot]
}

func (t *tally) rebuild(slots int) {
	hashes, counts := t.hashes, t.counts
	t.hashes, t.counts, t.size = make([]uint64, slots), make([]uint32, slots), 0
	for i, hash := range hashes {
		if counts[i] != 0 && t.keeps(hash) {
			t.insert(hash, counts[i])
		}
	}
}

// thin keeps one hash in eight. The estimate is then within about 1% for 100,000 values, and closer for more.
func (t *tally) thin() {
	t.thinned, t.top = t.thinned+3, nil
	kept := 0
	for i, hash := range t.hashes {
		if t.counts[i] != 0 && t.keeps(hash) {
			kept++
		}
	}
	t.rebuild(2*kept + 16)
}

func (t *tally) unique() int { return t.size << t.thinned }

// rank keeps the three commonest values. Of two that tie, the first to get there stays ahead.
func (t *tally) rank(value string, count uint32) {
	if len(t.top) == 3 && count <= t.top[2].count {
		return
	}
	i := slices.IndexFunc(t.top, func(f frequency) bool { return f.value == value })
	if i < 0 {
		t.top = append(t.top[:min(len(t.top), 2)], frequency{value: strings.Clone(value)})
		i = len(t.top) - 1
	}
	for t.top[i].count = count; i > 0 && t.top[i-1].count < count; i-- {
		t.top[i-1], t.top[i] = t.top[i], t.top[i-1]
	}
}
