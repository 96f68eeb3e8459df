package infer

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	ort "github.com/yalue/onnxruntime_go"
)

// Session is a loaded graph with float outputs. It is safe for concurrent use, and is freed when it becomes unreachable.
type Session struct {
	graph   *ort.DynamicAdvancedSession
	outputs int
	runtime *Runtime
}

// LoadSession loads one of a bundle's graphs on the chosen device.
func LoadSession(bundle Bundle, file string, inputs, outputs []string) (*Session, error) {
	device, err := bundle.Runtime.Device()
	if err != nil {
		return nil, err
	}
	return loadOn(device, bundle, file, inputs, outputs)
}

// LoadHead loads a small graph that runs once for each passage. It stays on the CPU, where it is done
// before a GPU would have started its kernels.
func LoadHead(bundle Bundle, file string, inputs, outputs []string) (*Session, error) {
	return loadOn(CPU, bundle, file, inputs, outputs)
}

func loadOn(device Device, bundle Bundle, file string, inputs, outputs []string) (*Session, error) {
	if err := bundle.Runtime.loadLibrary(); err != nil {
		return nil, err
	}
	graph, err := bundle.Read(file)
	if err != nil {
		return nil, err
	}
	session, err := bundle.Runtime.newSession(device, bundle.WeightBits, graph, inputs, outputs)
	return session, bundle.WrapCorrupt(file, err)
}

func (r *Runtime) newSession(device Device, weightBits int, graph []byte, inputs, outputs []string) (*Session, error) {
	if err := r.loadLibrary(); err != nil {
		return nil, err
	}
	options, err := newSessionOptions(device, weightBits)
	if options != nil {
		defer func() { _ = options.Destroy() }()
	}
	if err != nil {
		return nil, err
	}
	loaded, err := ort.NewDynamicAdvancedSessionWithONNXData(graph, inputs, outputs, options)
	if err != nil {
		return nil, err
	}
	session := &Session{loaded, len(outputs), r}
	runtime.AddCleanup(session, func(graph *ort.DynamicAdvancedSession) { _ = graph.Destroy() }, loaded)
	return session, nil
}

// Run evaluates the graph on the calling goroutine. Inputs and outputs are in the order
// given at load, and no input may be empty.
func (s *Session) Run(inputs ...Tensor) (outputs []Tensor, err error) {
	values := make([]ort.Value, len(inputs)+s.outputs)
	defer func() {
		for _, value := range values {
			if value != nil {
				err = errors.Join(err, value.Destroy())
			}
		}
	}()
	for i, input := range inputs {
		if values[i], err = input.value(); err != nil {
			values[i] = nil
			return nil, err
		}
	}
	start := time.Now()
	err = s.graph.Run(values[:len(inputs)], values[len(inputs):])
	s.runtime.nanoseconds.Add(int64(time.Since(start)))
	runtime.KeepAlive(s)
	if err != nil {
		return nil, err
	}
	for i, value := range values[len(inputs):] {
		floats, ok := value.(*ort.Tensor[float32])
		if !ok {
			return nil, fmt.Errorf("output %d of a graph is not a float32 tensor", i)
		}
		// The binding has already copied the data to Go's heap.
		output := Tensor{Floats: floats.GetData()}
		for _, size := range floats.GetShape() {
			output.Shape = append(output.Shape, int(size))
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

func (t Tensor) value() (ort.Value, error) {
	shape := make(ort.Shape, len(t.Shape))
	for i, size := range t.Shape {
		shape[i] = int64(size)
	}
	if t.Ints != nil {
		return ort.NewTensor(shape, t.Ints)
	}
	if t.Bools != nil {
		return ort.NewTensor(shape, t.Bools)
	}
	return ort.NewTensor(shape, t.Floats)
}
