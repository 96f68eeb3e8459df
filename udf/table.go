package udf

import (
	"context"
	"runtime"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/lamella-sql/lamella/engine/infer"
)

// maxChunkBytes ends a chunk of long texts early, so that a scan's memory stays small.
const maxChunkBytes = 8 << 20

func (f *TableFunc) driverFunction(b *binding) duckdb.ParallelChunkTableFunction {
	return duckdb.ParallelChunkTableFunction{
		Config: duckdb.TableFunctionConfig{Arguments: typeInfos(f.Args)},
		BindArgumentsContext: func(ctx context.Context, _ map[string]any, args ...any) (duckdb.ParallelChunkTableSource, error) {
			if err := b.checkArguments(ctx, f.Args); err != nil {
				return nil, f.wrap(err)
			}
			return &tableSource{f, Call{b, f.Args, args}}, nil
		},
	}
}

// tableSource is a bound call. DuckDB may scan it several times.
type tableSource struct {
	*TableFunc
	call Call
}

// scan receives chunks from the goroutine that runs Rows. iter.Pull would not do: DuckDB
// calls back on changing threads.
type scan struct{ chunks <-chan scannedChunk }

type scannedChunk struct {
	rows [][]any
	err  error
}

func (s *tableSource) ColumnInfos() []duckdb.ColumnInfo {
	infos := make([]duckdb.ColumnInfo, len(s.Columns))
	for i, c := range s.Columns {
		infos[i] = duckdb.ColumnInfo{Name: c.Name, T: newTypeInfo(c.Type)}
	}
	return infos
}

func (s *tableSource) Cardinality() *duckdb.CardinalityInfo { return nil }

func (s *tableSource) Init() duckdb.ParallelTableSourceInfo {
	return duckdb.ParallelTableSourceInfo{MaxThreads: 1}
}

func (s *tableSource) NewLocalState() any { return &scan{} }

func (s *tableSource) FillChunk(state any, chunk duckdb.DataChunk) error {
	return s.wrap(s.fill(state.(*scan), chunk))
}

func (s *tableSource) fill(state *scan, chunk duckdb.DataChunk) (err error) {
	defer infer.Recover(&err)
	if state.chunks == nil {
		s.start(state)
	}
	next := <-state.chunks
	runtime.KeepAlive(state)
	if next.err != nil {
		return next.err
	}
	for r, row := range next.rows {
		for c, value := range row {
			if err := chunk.SetValue(c, r, value); err != nil {
				return err
			}
		}
	}
	return chunk.SetSize(len(next.rows))
}

func (s *tableSource) start(state *scan) {
	// The driver does not say when a scan ends early, as under LIMIT; it only drops the state.
	ctx, cancel := context.WithCancel(context.Background())
	runtime.AddCleanup(state, func(cancel context.CancelFunc) { cancel() }, cancel)
	chunks := make(chan scannedChunk)
	state.chunks = chunks
	send := func(chunk scannedChunk) bool {
		select {
		case chunks <- chunk:
			return true
		case <-ctx.Done():
			return false
		}
	}
	go func() {
		defer close(chunks)
		if err := s.produce(ctx, send); err != nil {
			send(scannedChunk{err: err})
		}
	}()
}

func (s *tableSource) produce(ctx context.Context, send func(scannedChunk) bool) (err error) {
	defer infer.Recover(&err)
	var rows [][]any
	size := 0
	capacity := duckdb.GetDataChunkCapacity()
	for row, err := range s.Rows(ctx, s.call) {
		if err != nil {
			return err
		}
		rows = append(rows, row)
		for _, value := range row {
			text, _ := value.(string)
			size += len(text)
		}
		if len(rows) == capacity || size >= maxChunkBytes {
			if !send(scannedChunk{rows: rows}) {
				return nil
			}
			rows, size = nil, 0
		}
	}
	send(scannedChunk{rows: rows})
	return nil
}
