package tests

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

// An extractor is a function with a sentence in which it finds word, and the column that holds it.
type extractor struct{ function, sentence, word, mention, start, stop string }

var extractors = []extractor{
	{"ner", "Mice had colitis.", "colitis", "mention", "start", "stop"},
	{"relations", "Depression is common in patients.", "Depression", "subject", "subject_start", "subject_stop"},
	{"disc_spans", "She has microcephaly.", "microcephaly", "mention", "start", "stop"},
	{"phenotypes", "She has microcephaly.", "microcephaly", "mention", "start", "stop"},
}

func eachExtractor(t *testing.T, test func(*testing.T, extractor, *sql.Conn)) {
	conn := connect(t)
	for _, e := range extractors {
		t.Run(e.function, func(t *testing.T) { test(t, e, conn) })
	}
}

// findOffsets lists where the extractor finds its word in a text.
func (e extractor) findOffsets(t *testing.T, conn *sql.Conn, text string) string {
	t.Helper()
	return answer(t, conn, fmt.Sprintf("SELECT DISTINCT %s FROM %s($1) WHERE %s = $2 AND $1[%[1]s + 1 : %[4]s] = $2 ORDER BY 1",
		e.start, e.function, e.mention, e.stop), text, e.word)
}

func (e extractor) computeOffsetsAfter(prefix string) string {
	return fmt.Sprint(len([]rune(prefix)) + strings.Index(e.sentence, e.word))
}

func TestOffsetsAreCodePointsOfTheUntouchedText(t *testing.T) {
	eachExtractor(t, func(t *testing.T, e extractor, conn *sql.Conn) {
		for _, prefix := range []string{"", "β-cells fell. ", "İzmir, 2020.\r\n", "Cafe\u0301 🧬\u00a0study. ", "<b>Results</b> &amp; notes. ", "a\x00b. "} {
			if got := e.findOffsets(t, conn, prefix+e.sentence); got != e.computeOffsetsAfter(prefix) {
				t.Errorf("after %q: at %q, expected %s", prefix, got, e.computeOffsetsAfter(prefix))
			}
		}
	})
}

func TestSpacingAndMarkupChangeOnlyOffsets(t *testing.T) {
	eachExtractor(t, func(t *testing.T, e extractor, conn *sql.Conn) {
		scores := func(text string) string { return answer(t, conn, "SELECT score FROM "+e.function+"($1)", text) }
		expected := scores(e.sentence)
		for _, variant := range []string{
			strings.ReplaceAll(e.sentence, " ", "\u00a0"), "\r\n  " + e.sentence + "\r\n", strings.Replace(e.sentence, e.word, "<i>"+e.word+"</i>", 1),
		} {
			if got := scores(variant); got != expected || expected == "" {
				t.Errorf("%q scores %q, expected %q", variant, got, expected)
			}
		}
	})
}

func TestEmptyRowsInABatch(t *testing.T) {
	eachExtractor(t, func(t *testing.T, e extractor, conn *sql.Conn) {
		got := answer(t, conn, "SELECT len("+e.function+"(t)) > 0 FROM (SELECT unnest([$1, '', '  ', NULL]) AS t)", e.sentence)
		if got != "true\nfalse\nfalse\nNULL" {
			t.Errorf("got\n%s", got)
		}
	})
}

func TestLongTextsAreReadWhole(t *testing.T) {
	eachExtractor(t, func(t *testing.T, e extractor, conn *sql.Conn) {
		// These end around the edges of windows and passages.
		for _, repeats := range []int{23, 24, 255, 256, 400} {
			prefix := strings.Repeat("Samples were stored. ", repeats)
			if got := e.findOffsets(t, conn, prefix+e.sentence); got != e.computeOffsetsAfter(prefix) {
				t.Errorf("after %d sentences: at %q, expected %s", repeats, got, e.computeOffsetsAfter(prefix))
			}
		}
	})
}

func TestTextsThatEndNoSentence(t *testing.T) {
	eachExtractor(t, func(t *testing.T, e extractor, conn *sql.Conn) {
		for _, prefix := range []string{strings.Repeat("the samples were stored ", 1500), strings.Repeat("x", 20_000)} {
			prefix += "\n\n" + strings.Repeat("Samples were stored. ", 3)
			if got := e.findOffsets(t, conn, prefix+e.sentence); got != e.computeOffsetsAfter(prefix) {
				t.Errorf("at %q, expected %s", got, e.computeOffsetsAfter(prefix))
			}
		}
	})
}

func TestATextOverTheLimitIsRejected(t *testing.T) {
	eachExtractor(t, func(t *testing.T, e extractor, conn *sql.Conn) {
		before := sharedEngine.DocumentsDone()
		_, err := tabulate(t, conn, "SELECT "+e.function+"(t) FROM (SELECT unnest(['A new row.', repeat('secret ', 1500000)]) AS t)")
		if err == nil || !strings.Contains(err.Error(), "limit is 10 MB") || sharedEngine.DocumentsDone() != before {
			t.Errorf("got %.300v after %d documents", err, sharedEngine.DocumentsDone()-before)
		}
	})
}

// mixedTexts recombines the samples' sentences into distinct texts of many lengths.
func mixedTexts(t *testing.T, conn *sql.Conn, seed uint64, count int) []string {
	sentences := strings.Split(answer(t, conn, `SELECT unnest(regexp_split_to_array(text, '\. |\n'))
		FROM (SELECT text FROM sample_abstracts() UNION ALL SELECT text FROM sample_notes()) ORDER BY 1`), "\n")
	random, texts := rand.New(rand.NewPCG(seed, 0)), make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprintf("Study %d-%d.", seed, i)
		for range 1 + random.IntN(4) {
			texts[i] += " " + sentences[random.IntN(len(sentences))] + "."
		}
	}
	return texts
}

// Each order runs in a process of its own, so that no cache can answer.
func TestRowsDoNotDependOnBatchOrderOrThreads(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "texts.txt", strings.Join(mixedTexts(t, connect(t), 1, 120), "\n"))
	rows := func(threads, order string) []string {
		return strings.Split(lamella(t, dir, "--threads", threads, "query", "--format", "jsonl", `
			CREATE TABLE d AS SELECT unnest(string_split(content, chr(10))) AS t FROM read_text('texts.txt') ORDER BY `+order+`;
			SELECT t, ner(t), relations(t), disc_spans(t), phenotypes(t) FROM d`), "\n")
	}
	all := map[string]bool{}
	for _, row := range rows("3", "t") {
		all[row] = true
	}
	for _, row := range append(rows("1", "md5(t) LIMIT 60"), rows("2", "length(t) DESC LIMIT 1")...) {
		if !all[row] {
			t.Fatalf("differs in other company: %s", row)
		}
	}
}

func TestEachRowIsInferredOnce(t *testing.T) {
	conn := connect(t)
	if _, err := conn.ExecContext(t.Context(), "CREATE TABLE d AS SELECT unnest($1::VARCHAR[]) AS t", mixedTexts(t, conn, 2, 30)); err != nil {
		t.Fatal(err)
	}
	before := sharedEngine.DocumentsDone()
	answer(t, conn, "FROM (SELECT ner(t) e, ner(t, labels := ['DDF'], threshold := 0.9), relations(t) FROM d) WHERE len(e) > 0")
	if done := sharedEngine.DocumentsDone() - before; done != 30 {
		t.Errorf("30 rows took %d passes", done)
	}
}

func TestConcurrentConnectionsAgree(t *testing.T) {
	db, texts := open(t), mixedTexts(t, connect(t), 3, 6)
	answers := make([]string, 12)
	var group sync.WaitGroup
	for i := range answers {
		group.Go(func() {
			if err := db.QueryRowContext(t.Context(), "SELECT relations($1)::VARCHAR || ner($1)::VARCHAR", texts[i%6]).Scan(&answers[i]); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for i := range 6 {
		if answers[i] == "" || answers[i] != answers[i+6] {
			t.Errorf("%s\n%s", answers[i], answers[i+6])
		}
	}
}

func TestRelationsAgreeWithEntitiesAndTheSchema(t *testing.T) {
	conn := connect(t)
	texts := mixedTexts(t, conn, 4, 60)
	// One text of several passages, whose relations must also cross from one into the next.
	texts = append(texts, strings.Join(texts, " "))
	got := answer(t, conn, `
		WITH d AS (SELECT unnest($1::VARCHAR[]) AS t), r AS (SELECT t, unnest(relations(t), max_depth := 2) FROM d)
		SELECT count(*) > 50, count(*) = count(DISTINCT (t, subject_start, predicate, object_start)),
			bool_and(t[subject_start + 1 : subject_stop] = subject AND t[object_start + 1 : object_stop] = object),
			bool_and(contains(t, evidence) AND contains(evidence, t[least(subject_start, object_start) + 1 : greatest(subject_stop, object_stop)])),
			bool_and(list_contains([(e.start, e.stop, e.label) FOR e IN ner(t)], (subject_start, subject_stop, subject_label))),
			bool_and(list_contains(allowed, subject_label || ' -> ' || object_label)),
			(SELECT bool_and(relations(t) = relations(t, entities := list_reverse(ner(t)))) FROM d)
		FROM r LEFT JOIN lamella_labels() ON name = predicate`, texts)
	if expected := strings.Repeat("\ttrue", 7)[1:]; got != expected {
		t.Errorf("got %s", got)
	}
}
