package vector

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	// A new row links to newLinks neighbours per layer (M). Reverse links raise that to at most maxLinks.
	newLinks = 16
	maxLinks = 2 * newLinks
	// The beam widths of insertion and search.
	efConstruction = 160
	efSearch       = 128
)

// HNSW is a hierarchical navigable small world (Malkov and Yashunin, 2018), with the paper's heuristic for
// choosing neighbours. The same vectors in the same order give the same graph. The zero value is empty.
// Searches are safe for concurrent use, but not during Add.
type HNSW struct {
	Matrix
	// lists holds an adjacency list for each layer of each row, and firstList the index of each row's layer 0.
	lists       []linkList
	firstList   []int32
	entry       int32
	visitedSets sync.Pool
}

// A linkList is a count, then that many rows.
type linkList [1 + maxLinks]int32

func (l *linkList) rows() []int32 { return l[1 : 1+l[0]] }

func (l *linkList) set(neighbours []Neighbour) {
	*l = linkList{int32(len(neighbours))}
	for i, n := range neighbours {
		l[1+i] = n.Row
	}
}

// topLayer derives a row's highest layer from a hash of its index. Each layer has 1/16 of the rows of the one below.
func topLayer(row int32) int {
	x := uint64(row+1) * 0x9e3779b97f4a7c15
	return bits.LeadingZeros64((x^x>>31)*0xbf58476d1ce4e5b9) / 4
}

func (h *HNSW) list(row int32, layer int) *linkList { return &h.lists[int(h.firstList[row])+layer] }

// Add inserts v as the next row.
func (h *HNSW) Add(v Vector) {
	row := int32(h.Len())
	h.Append(v)
	h.firstList = append(h.firstList, int32(len(h.lists)))
	h.lists = append(h.lists, make([]linkList, 1+topLayer(row))...)
	if row == 0 {
		return
	}
	shared := min(topLayer(row), topLayer(h.entry))
	nearest := h.descend(v, shared)
	for layer := shared; layer >= 0; layer-- {
		nearest = h.searchLayer(v, nearest[0], layer, efConstruction)
		selected := h.selectNeighbours(nearest, newLinks)
		h.list(row, layer).set(selected)
		for _, n := range selected {
			h.addReverseLink(n.Row, Neighbour{row, n.Cosine}, layer)
		}
	}
	if topLayer(row) > topLayer(h.entry) {
		h.entry = row
	}
}

func (h *HNSW) addReverseLink(row int32, added Neighbour, layer int) {
	list := h.list(row, layer)
	if list[0] < maxLinks {
		list[0]++
		list[list[0]] = added.Row
		return
	}
	var found [maxLinks]Neighbour
	nearest := append(make([]Neighbour, 0, maxLinks+1), added)
	for _, n := range h.computeCosines(found[:], h.At(row), list.rows()) {
		nearest, _ = insertNearest(nearest, n, maxLinks+1)
	}
	list.set(h.selectNeighbours(nearest, maxLinks))
}

// selectNeighbours selects up to limit of the sorted neighbours in nearest. It prunes those that are nearer to a selected neighbour
// than to the row, so that links leave clusters, and restores pruned ones if fewer than newLinks remain.
func (h *HNSW) selectNeighbours(nearest []Neighbour, limit int) []Neighbour {
	selected, pruned := make([]Neighbour, 0, limit), make([]Neighbour, 0, len(nearest))
	for _, n := range nearest {
		if len(selected) == limit {
			break
		}
		v := h.At(n.Row)
		if slices.ContainsFunc(selected, func(c Neighbour) bool { return v.Cosine(h.At(c.Row)) > n.Cosine }) {
			pruned = append(pruned, n)
		} else {
			selected = append(selected, n)
		}
	}
	return append(selected, pruned[:min(len(pruned), max(0, newLinks-len(selected)))]...)
}

// Search returns the approximate k nearest rows to query, nearest first.
func (h *HNSW) Search(query Vector, k int) []Neighbour {
	if h.Len() == 0 {
		return nil
	}
	nearest := h.searchLayer(query, h.descend(query, 0)[0], 0, max(k, efSearch))
	return nearest[:min(k, len(nearest))]
}

// descend searches the layers above to, and returns entry points for that layer.
func (h *HNSW) descend(query Vector, to int) []Neighbour {
	const upperBeam = 4
	nearest := []Neighbour{{h.entry, query.Cosine(h.At(h.entry))}}
	for layer := topLayer(h.entry); layer > to; layer-- {
		nearest = h.searchLayer(query, nearest[0], layer, upperBeam)
	}
	return nearest
}

// visitedSet is reused between searches. A row's mark is epoch once seen, and epoch+1 once expanded.
type visitedSet struct {
	marks []uint32
	epoch uint32
}

// searchLayer does a beam search on layer: it expands the nearest unexpanded row until the beam has none.
func (h *HNSW) searchLayer(query Vector, start Neighbour, layer, beam int) []Neighbour {
	v, _ := h.visitedSets.Get().(*visitedSet)
	if v == nil || len(v.marks) < h.Len() || v.epoch > 1<<31 {
		v = &visitedSet{marks: make([]uint32, cap(h.scales))}
	}
	defer h.visitedSets.Put(v)
	v.epoch += 2
	seen, expanded := v.epoch, v.epoch+1

	nearest := append(make([]Neighbour, 0, beam), start)
	var found [maxLinks]Neighbour
	var rows [maxLinks]int32
	for next := 0; next < len(nearest); {
		row := nearest[next].Row
		next++
		if v.marks[row] == expanded {
			continue
		}
		v.marks[row] = expanded
		unseen := rows[:0]
		for _, linked := range h.list(row, layer).rows() {
			if v.marks[linked] < seen {
				v.marks[linked], unseen = seen, append(unseen, linked)
			}
		}
		for _, n := range h.computeCosines(found[:], query, unseen) {
			var position int
			nearest, position = insertNearest(nearest, n, beam)
			next = min(next, position)
		}
	}
	return nearest
}
