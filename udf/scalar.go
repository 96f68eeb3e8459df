package udf

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/engine/infer"
)

// scalar adapts a Func to the driver.
type scalar struct {
	Func
	fields  []Field
	config  duckdb.ScalarFuncConfig
	binding *binding
}

func newScalar(f Func, b *binding) *scalar {
	fields := slices.Concat(f.Args, f.Options, f.aliasFields())
	// Not volatile, which would break aliases in WHERE: the engine's cache absorbs repeats.
	config := duckdb.ScalarFuncConfig{InputTypeInfos: typeInfos(fields), ResultTypeInfo: newTypeInfo(f.Returns), SpecialNullHandling: true}
	return &scalar{f, fields, config, b}
}

func typeInfos(fields []Field) []duckdb.TypeInfo {
	infos := make([]duckdb.TypeInfo, len(fields))
	for i, field := range fields {
		if field.Joined {
			field.Type = Varchar
		}
		infos[i] = newTypeInfo(field.Type)
	}
	return infos
}

func (s *scalar) Config() duckdb.ScalarFuncConfig { return s.config }

func (s *scalar) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{ChunkContextExecutor: func(ctx context.Context, chunk *duckdb.ChunkIteratorState) error {
		if watch := s.binding.host.WatchInterrupt; watch != nil {
			var stop func()
			ctx, stop = watch(ctx)
			defer stop()
		}
		err := s.execute(ctx, chunk)
		if err != nil && ctx.Err() != nil {
			err = errors.New("interrupted")
		}
		return s.wrap(err)
	}}
}

// wrap names the function in its error, and marks the message as Lamella's own.
func (e *Entry) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s%s: %w", errorPrefix, strings.TrimPrefix(e.Name, "_"), err)
}

// batch is the calls of a chunk that share their options.
type batch struct {
	calls []Call
	rows  []int
}

func (s *scalar) execute(ctx context.Context, chunk *duckdb.ChunkIteratorState) (err error) {
	defer infer.Recover(&err)
	input := chunk.GetInputChunk()
	results := make([]func() any, input.GetSize())
	var batches []*batch
	for row := range results {
		call := Call{s.binding, s.fields, make([]any, len(s.fields))}
		for i := range call.values {
			if call.values[i], err = input.GetValue(i, row); err != nil {
				return err
			}
		}
		if err := s.resolveAliases(call); err != nil {
			return err
		}
		if slices.ContainsFunc(call.values[:len(s.Args)], func(v any) bool { return v == nil }) {
			continue
		}
		at := slices.IndexFunc(batches, func(b *batch) bool { return s.sameOptions(b.calls[0], call) })
		if at < 0 {
			at, batches = len(batches), append(batches, &batch{})
		}
		batches[at].calls, batches[at].rows = append(batches[at].calls, call), append(batches[at].rows, row)
	}
	ctx = engine.WithUsage(ctx, &s.binding.provenance.usage)
	for _, b := range batches {
		if err := s.binding.checkModel(ctx, b.calls[0].String("model")); err != nil {
			return err
		}
		values, err := s.Eval(ctx, b.calls)
		if err != nil {
			return err
		}
		s.binding.provenance.recordCall(&s.Func, b.calls[0])
		for i, row := range b.rows {
			results[row] = func() any { return values(i) }
		}
	}
	return writeResults(chunk, results)
}

// writeResults builds each row's value only as it is written. A nil result is NULL.
func writeResults(chunk *duckdb.ChunkIteratorState, results []func() any) error {
	next := 0
	for row, err := range chunk.Rows() {
		if err != nil {
			return err
		}
		var value any
		if results[next] != nil {
			value = results[next]()
		}
		if err := row.SetResult(value); err != nil {
			return err
		}
		next++
	}
	return nil
}

func (s *scalar) sameOptions(a, b Call) bool {
	for i := len(s.Args); i < len(s.fields); i++ {
		if !s.fields[i].PerRow && !reflect.DeepEqual(a.values[i], b.values[i]) {
			return false
		}
	}
	return true
}

// resolveAliases moves each value that was given by an alias to its argument.
func (s *scalar) resolveAliases(call Call) error {
	index := len(s.Args) + len(s.Options)
	for i, arg := range s.Args {
		if arg.Alias == "" {
			continue
		}
		if value := call.values[index]; value != nil {
			if call.values[i] != nil {
				return fmt.Errorf("%s and %s are the same argument; give only one", arg.Name, arg.Alias)
			}
			call.values[i], call.values[index] = value, nil
		}
		index++
	}
	return nil
}
