package similarity

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"
)

var (
	tuningCases  = flag.String("cases", "", "the gzipped JSON lines of phenopackets that TestTuneParameters fits to")
	tuningPasses = flag.Int("passes", 1, "the number of passes of coordinate ascent")
	tuningStep   = flag.Float64("step", 1.6, "the factor by which a parameter changes")
)

type tuningCase struct {
	DocID           string `json:"doc_id"`
	DiseaseID       string `json:"disease_id"`
	Present, Absent []string
}

func readTuningCases(t *testing.T) (cases []tuningCase) {
	file, err := os.Open(*tuningCases)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	reader, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(reader); decoder.More(); {
		var c tuningCase
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// measureGain returns the mean of 1/log2(1 + rank) among OMIM diseases, and a summary. Ties count against the ranker.
func measureGain(t *testing.T, r *Ranker, cases []tuningCase, omitsOwnArticle bool) (gain float64, summary string) {
	var first, topTen float64
	pmidPattern, weight := regexp.MustCompile(`\d+`), 1/float64(len(cases))
	for _, c := range cases {
		query := Query{Present: c.Present, Absent: c.Absent, K: 1, Source: "OMIM"}
		if omitsOwnArticle {
			query.OmitReferences = []string{"PMID:" + pmidPattern.FindString(c.DocID)}
		}
		s, err := r.scoreDiseases(&query)
		if err != nil {
			t.Fatal(err)
		}
		expected := int32(r.findDisease(c.DiseaseID))
		i := slices.IndexFunc(s.candidates, func(d scoredDisease) bool { return d.disease == expected })
		if i < 0 || r.index.Annotations.Diseases[expected].ID != c.DiseaseID {
			continue
		}
		rank := 0
		for _, candidate := range s.candidates {
			if candidate.score >= s.candidates[i].score {
				rank++
			}
		}
		gain += weight / math.Log2(1+float64(rank))
		if rank == 1 {
			first += weight
		}
		if rank <= 10 {
			topTen += weight
		}
	}
	return gain, fmt.Sprintf("gain %.4f, first %.3f, top ten %.3f", gain, first, topTen)
}

// TestTuneParameters prints the result of coordinate ascent from tunedParameters, with each case's own article omitted.
func TestTuneParameters(t *testing.T) {
	if *tuningCases == "" {
		t.Skip("pass -cases to tune the ranker")
	}
	x := loadBuiltinIndex(t)
	cases, best := readTuningCases(t), tunedParameters()
	bestGain, summary := measureGain(t, newRanker(x, best), cases, true)
	t.Log("start:", summary)
	// A smaller gain is noise on some hundreds of cases.
	const minGain = 0.0004
	for range *tuningPasses {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(best)) {
			for _, factor := range []float64{*tuningStep, 1 / *tuningStep} {
				previous := best
				for {
					trial := best
					value := reflect.ValueOf(&trial).Elem().FieldByIndex(field.Index)
					value.SetFloat(value.Float() * factor)
					if max(trial.PriorFrequency, trial.DefaultFrequency, trial.RelativeWeight, trial.UnionWeight) > 1 {
						break
					}
					gain, summary := measureGain(t, newRanker(x, trial), cases, true)
					t.Logf("%s %.3g: %s", field.Name, value.Float(), summary)
					if gain < bestGain+minGain {
						break
					}
					best, bestGain = trial, gain
				}
				if best != previous {
					break
				}
			}
		}
	}
	_, summary = measureGain(t, newRanker(x, best), cases, false)
	t.Logf("%+.3v\nwith all annotations: %s", best, summary)
}
