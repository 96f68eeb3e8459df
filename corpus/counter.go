package corpus

import (
	"fmt"
	"hash/maphash"
)

// DocumentCounter counts empty texts, and ids that occur in several files. It is not safe for concurrent use.
type DocumentCounter struct {
	// TrackIDs enables the count of repeated ids, which takes about 30 bytes per document.
	TrackIDs bool
	// DocumentCount is the number of calls to Add.
	DocumentCount int

	emptyCount, repeatedCount int
	emptyFile                 string
	repeatedFiles             [2]string
	files                     []string
	seed                      maphash.Seed
	// firstFiles maps an id's hash to an index into files, or to alreadyCounted.
	firstFiles map[uint64]int32
}

const alreadyCounted = -1

// Add counts one document of filename.
func (c *DocumentCounter) Add(id, filename string, isEmpty bool) {
	if c.DocumentCount++; isEmpty {
		if c.emptyCount++; c.emptyCount == 1 {
			c.emptyFile = filename
		}
	}
	if !c.TrackIDs {
		return
	}
	if c.firstFiles == nil {
		c.seed, c.firstFiles = maphash.MakeSeed(), map[uint64]int32{}
	}
	if len(c.files) == 0 || c.files[len(c.files)-1] != filename {
		c.files = append(c.files, filename)
	}
	key := maphash.String(c.seed, id)
	if index, seen := c.firstFiles[key]; !seen {
		c.firstFiles[key] = int32(len(c.files) - 1)
	} else if index != alreadyCounted && c.files[index] != filename {
		if c.repeatedCount++; c.repeatedCount == 1 {
			c.repeatedFiles = [2]string{c.files[index], filename}
		}
		c.firstFiles[key] = alreadyCounted
	}
}

// Warnings returns a message for each count above zero. They name files, never ids.
func (c *DocumentCounter) Warnings() (messages []string) {
	if c.emptyCount > 0 {
		messages = append(messages, fmt.Sprintf("%d of %d documents have an empty text; the first is in %s", c.emptyCount, c.DocumentCount, c.emptyFile))
	}
	if c.repeatedCount > 0 {
		subject := fmt.Sprintf("%d ids occur", c.repeatedCount)
		if c.repeatedCount == 1 {
			subject = "1 id occurs"
		}
		messages = append(messages, fmt.Sprintf("%s in more than one file, such as %s and %s", subject, c.repeatedFiles[0], c.repeatedFiles[1]))
	}
	return messages
}

// DescribeSkippedFiles returns the warning that paths, out of fileCount files, were skipped.
func DescribeSkippedFiles(paths []string, fileCount int) string {
	return fmt.Sprintf("skipped %d of %d files: %s", len(paths), fileCount, joinAtMost(paths, 10))
}
