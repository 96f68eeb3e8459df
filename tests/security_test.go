package tests

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

// findFilesContaining lists the files under directory that contain marker.
func findFilesContaining(t *testing.T, directory, marker string) (found []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(directory), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(load(t, directory, path), marker) {
			found = append(found, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestTextIsWrittenOnlyToTheOutput(t *testing.T) {
	const marker = "Zyxwvut"
	directory, home := t.TempDir(), t.TempDir()
	note := marker + " has ataxia"
	inputs := map[string]string{
		"notes.csv":    "id,note\n1," + note + "\n2,\"" + strings.Repeat(note+" ", 600_000) + "\"\n",
		"short.csv":    "id,note\n1," + note + "\n",
		"ragged.csv":   "id,note\n1," + note + "\n2," + note + ",x,y\n3,\"" + note,
		"broken.jsonl": `{"id": 1, "text": "` + note + `"}` + "\n" + `{"id": 2, "text": "` + note,
		"broken.xml":   "<PubmedArticleSet><PubmedArticle><AbstractText>" + note + "</" + marker,
		"bad.pubtator": "1|t|" + note + "\n1\t" + marker + "\t5\t" + marker + "\tDDF\n",
		"latin.txt":    note + "\x00\xff\xfe",
		"off.csv":      "doc_id,start,stop,mention,label\n1,90,99," + marker + ",DDF\n1," + marker + ",3,x,DDF\n",
	}
	for name, content := range inputs {
		save(t, directory, name, content)
	}
	commands := []string{
		"extract phenotypes --model fast short.csv -o out.csv", "extract ner notes.csv -o run/", "extract ner notes.csv -o failed.csv",
		"view --extract phenotypes --model fast short.csv -o out.html", "export brat off.csv --documents short.csv -o brat/",
		"eval --gold off.csv --predicted out.csv --documents short.csv", "eval --gold bad.pubtator --predicted off.csv",
		"ontology add wrong short.csv", "ontology add wrong --synonyms short.csv", "models add .",
	}
	for _, name := range []string{"ragged.csv", "broken.jsonl", "broken.xml", "latin.txt"} {
		commands = append(commands, "extract phenotypes --model fast "+name+" -o failed.csv")
	}
	failures := 0
	for _, line := range commands {
		cmd := command(t, directory, strings.Fields(line)...)
		cmd.Env = append(os.Environ(), "TMPDIR="+home, "HOME="+home, "XDG_CACHE_HOME="+home, "LAMELLA_CACHE="+home)
		got := finish(t, cmd)
		if failures += min(got.status, 1); strings.Contains(got.stderr, marker) {
			t.Errorf("%s: %.300s", line, got.stderr)
		}
	}
	remaining := slices.DeleteFunc(findFilesContaining(t, directory, marker), func(path string) bool { return inputs[path] != "" || strings.HasPrefix(path, "run/part-") })
	if !slices.Equal(remaining, []string{"out.csv", "out.html"}) || findFilesContaining(t, home, marker) != nil || failures < 10 {
		t.Errorf("after %d failures, the text is in %v and %v", failures, remaining, findFilesContaining(t, home, marker))
	}
}

// buildExternalDataGraph returns an ONNX model whose logits are the one float in another file.
func buildExternalDataGraph(file string) string {
	message := func(number protowire.Number, parts ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
	}
	name := func(number protowire.Number, s string) []byte { return message(number, []byte(s)) }
	one := func(number protowire.Number, value uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), value)
	}
	value := func(number protowire.Number, s string, elementType uint64) []byte {
		return message(number, name(1, s), message(2, message(1, one(1, elementType))))
	}
	weights := message(5, one(1, 1), one(2, 1), name(8, "w"), message(13, name(1, "location"), name(2, file)), one(14, 1))
	node := message(1, name(1, "w"), name(2, "logits"), name(4, "Identity"))
	graph := message(7, node, name(2, "g"), weights, value(11, "input_ids", 7), value(11, "attention_mask", 7), value(12, "logits", 1))
	return string(slices.Concat(one(1, 8), graph, message(8, one(2, 17))))
}

func TestBundleCannotReadOutsideItsDirectory(t *testing.T) {
	directory := t.TempDir()
	tokenizer := load(t, repository, "models", "builtin", "shared", "9114256b104c-tokenizer.json")
	save(t, directory, "outside.json", tokenizer)
	save(t, directory, "weights", "1234")
	bundle := func(name, fields string, files map[string]string) []string {
		hashes := map[string]string{}
		for file, content := range files {
			hashes[file] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		}
		listed, _ := json.Marshal(hashes)
		if err := os.Mkdir(filepath.Join(directory, name), 0o700); err != nil {
			t.Fatal(err)
		}
		save(t, directory, name+"/manifest.json", fmt.Sprintf(`{"format": 2, "tasks": ["ner"], "labels": [{"name": "X"}], "files": %s, %s}`, listed, fields))
		return []string{"query", "FROM ner('Mice.', model := '" + name + "')"}
	}
	const classifier = `"method": "token-classifier", "settings": {"inputs": ["input_ids", "attention_mask"], "output": "logits", "tags": ["X"], "window": 9}`

	query := bundle("weighted", classifier, map[string]string{"tokenizer.json": tokenizer, "model.onnx": buildExternalDataGraph("weights")})
	save(t, directory, "weighted/tokenizer.json", tokenizer)
	save(t, directory, "weighted/model.onnx", buildExternalDataGraph("weights"))
	refusal(t, directory, query, "corrupt", "model.onnx", "xternal")

	query = bundle("linked", classifier, map[string]string{"tokenizer.json": tokenizer, "model.onnx": tokenizer})
	for _, file := range []string{"tokenizer.json", "model.onnx"} {
		if err := os.Symlink(filepath.Join(directory, "outside.json"), filepath.Join(directory, "linked", file)); err != nil {
			t.Fatal(err)
		}
	}
	refusal(t, directory, query, "escapes")

	bundle("climbing", classifier, map[string]string{"../outside.json": tokenizer})
	refusal(t, directory, []string{"models", "add", "climbing"}, "escapes")
	refusal(t, directory, bundle("naming", `"method": "vote", "parts": [{"task": "ner", "model": "weighted"}]`, nil), "neither built in nor installed")
}

func TestRunCannotWriteOutsideItsDirectory(t *testing.T) {
	for _, link := range []string{"_work", "_documents", "_errors.jsonl", "_manifest.json", "part-000001.parquet", "part-000009.parquet"} {
		directory, outside := t.TempDir(), t.TempDir()
		target := save(t, outside, "part-000002.parquet", "mine")
		if link == "_work" || link == "_documents" {
			target = outside
		}
		extract := []string{"extract", "phenotypes", "--model", "fast", "notes.csv", "-o", "run/"}
		save(t, directory, "notes.csv", "id,note\n1,Ataxia.\n")
		lamella(t, directory, extract...)
		if path := filepath.Join(directory, "run", link); os.RemoveAll(path) != nil || os.Symlink(target, path) != nil {
			t.Fatal("cannot create the symbolic link", link)
		}
		save(t, directory, "notes.csv", "id,note\n1,Tremor.\n2,Ptosis.\n")
		finish(t, command(t, directory, extract...))
		if remaining, _ := os.ReadDir(outside); len(remaining) != 1 || load(t, outside, "part-000002.parquet") != "mine" {
			t.Errorf("through %s, the directory outside became %v", link, remaining)
		}
	}
}

func TestCancelledQueriesDoNotAffectOtherQueries(t *testing.T) {
	db, texts := open(t), mixedTexts(t, connect(t), 5, 8)
	const query = "SELECT sum(len(relations(t)) + len(phenotypes(t))) FROM unnest($1::VARCHAR[]) AS texts(t)"
	counts := make([]int, 8)
	var group sync.WaitGroup
	for i := range counts {
		group.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(1+40*i)*time.Millisecond)
			defer cancel()
			if err := db.QueryRowContext(ctx, endlessQuery).Scan(new(int)); err == nil {
				t.Error("an endless query ended")
			}
			if err := db.QueryRowContext(t.Context(), query, texts).Scan(&counts[i]); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if counts[0] == 0 || slices.Min(counts) != slices.Max(counts) {
		t.Errorf("got %v", counts)
	}
}

// FuzzExtractors checks that every extractor returns slices of the text, in text order.
func FuzzExtractors(f *testing.F) {
	for _, seed := range []string{
		"L. reuteri (LR) eased <i>colitis</i> in İzmir's mice.\r\nLR did not.", "EYES: no ptosis, short\u00a0fingers &amp; toes (ASD).",
		"Mother: seizures? no\x00 B<sub>12</sub> (", "a(AB) b (AB(AB)) AB-\u0301/",
	} {
		f.Add(seed)
	}
	db := open(f)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("DuckDB rejects invalid UTF-8")
		}
		var isValid bool
		err := db.QueryRowContext(t.Context(), `
			SELECT false NOT IN [t[e.start + 1 : e.stop] = e.mention AND e.concept_name <> '' AND e.score <= 1 FOR e IN ner(t, threshold := 0)]
				AND false NOT IN [contains(r.evidence, r.subject) AND contains(t, r.evidence) FOR r IN relations(t, threshold := 0)]
				AND false NOT IN [array_to_string([t[f.start + 1 : f.stop] FOR f IN p.fragments], ' ') = p.mention
					FOR p IN phenotypes(t, nested := true, threshold := 0) || phenotypes(t, model := 'fast')]
				AND list_sort([s.start FOR s IN disc_spans(t)]) = [s.start FOR s IN disc_spans(t)]
				AND coalesce(hpo_normalize(t).score, 1) <= 1
			FROM (SELECT $1::VARCHAR AS t)`, text).Scan(&isValid)
		if err != nil || !isValid {
			t.Errorf("%q: %v", text, err)
		}
	})
}
