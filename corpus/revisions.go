package corpus

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lamella-sql/lamella/internal/xmlscan"
)

// revisions counts the unread records and deletions of each PMID, so that only the last one takes effect,
// and only the newest version of a versioned paper. All of PubMed needs about 6 MB, plus a map entry per repeated PMID.
type revisions struct {
	seen      map[uint64]*[64]uint64 // pages of a bit set
	repeats   map[string]int32
	deletions map[string]int32
	newest    map[string]version // of the PMIDs with a version above 1
}

type version struct{ number, records int }

// getVersion returns 0 for a deletion, which removes every version.
func getVersion(citation xmlscan.Element) int {
	if !citation.Exists() {
		return 0
	}
	number, _ := strconv.Atoi(citation.Find("PMID").Attr("Version"))
	return max(1, number)
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.Mode().IsRegular()
}

// countRevisions scans the job's PubMed files in advance. It ignores errors, which the main pass reports.
func countRevisions(j *job) *revisions {
	r := newRevisions()
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range j.files {
		if !isRegularFile(file.Path) {
			continue
		}
		group.Go(func() error {
			return j.forEachVersion(file.Path, func(pmid string, version int) error {
				mu.Lock()
				defer mu.Unlock()
				r.add(pmid)
				r.addVersion(pmid, version)
				return j.getContextError()
			})
		})
	}
	_ = group.Wait()
	return r
}

// forEachVersion calls use for each record and deletion in a file, if that is PubMed XML.
func (j *job) forEachVersion(path string, use func(pmid string, version int) error) error {
	s, err := j.open(path)
	if err != nil {
		return err
	}
	defer s.close()
	if f, _ := s.format(); f != &pubmedFormat {
		return nil
	}
	return s.forEachCitation(func(pmid string, citation, _ xmlscan.Element) error { return use(pmid, getVersion(citation)) })
}

// Deletions returns the PMIDs that the PubMed XML files among files delete.
func Deletions(ctx context.Context, files []string) (pmids []string, err error) {
	j := &job{Context: ctx, requested: documents}
	for i := 0; i < len(files) && err == nil; i++ {
		err = j.forEachVersion(files[i], func(pmid string, version int) error {
			if version == 0 {
				pmids = append(pmids, pmid)
			}
			return j.getContextError()
		})
	}
	return pmids, err
}

func newRevisions() *revisions {
	return &revisions{seen: map[uint64]*[64]uint64{}, repeats: map[string]int32{}, deletions: map[string]int32{}, newest: map[string]version{}}
}

// add counts a PMID and reports whether it is a repeat.
func (r *revisions) add(pmid string) bool {
	n, err := strconv.ParseUint(pmid, 10, 64)
	if err != nil || pmid[0] == '0' {
		return false
	}
	page := r.seen[n>>12]
	if page == nil {
		page = new([64]uint64)
		r.seen[n>>12] = page
	}
	word, bit := &page[n>>6&63], uint64(1)<<(n&63)
	if *word&bit == 0 {
		*word |= bit
		return false
	}
	r.repeats[pmid]++
	return true
}

func (r *revisions) addVersion(pmid string, number int) {
	if number == 0 {
		r.deletions[pmid]++
	} else if v := r.newest[pmid]; number > max(1, v.number) {
		r.newest[pmid] = version{number, 1}
	} else if number == v.number {
		r.newest[pmid] = version{number, v.records + 1}
	}
}

// isLast must be called once for each record and deletion, in order.
func (r *revisions) isLast(pmid string, number int) (bool, error) {
	if v, versioned := r.newest[pmid]; versioned {
		if number == 0 {
			r.deletions[pmid]--
		}
		if number != v.number {
			return false, nil
		}
		r.newest[pmid] = version{number, v.records - 1}
		return v.records == 1 && r.deletions[pmid] == 0, nil
	}
	if r.repeats[pmid] == 0 {
		return true, nil
	}
	r.repeats[pmid]--
	return false, nil
}

// newDuplicateRejector returns an isLast for a pipe, which cannot be scanned in advance: a repeated PMID is an error.
func newDuplicateRejector() func(string, int) (bool, error) {
	r := newRevisions()
	return func(pmid string, _ int) (bool, error) {
		if r.add(pmid) {
			return false, errors.New("a record is revised or deleted after it was read; give update files by name, not through a pipe")
		}
		return true, nil
	}
}
