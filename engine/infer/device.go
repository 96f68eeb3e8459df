package infer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
	"golang.org/x/sys/cpu"
)

// Device is where graphs run.
type Device string

// The devices. Auto selects a GPU only if a graph runs on it.
const (
	Auto Device = "auto"
	CPU  Device = "cpu"
	CUDA Device = "cuda"
)

const cudaProviderFile = "libonnxruntime_providers_cuda.so"

// libraryMutex guards onnxruntime's environment, of which a process has one. The first library that loads serves every Runtime.
var libraryMutex sync.Mutex

func (r *Runtime) loadLibrary() error {
	libraryMutex.Lock()
	defer libraryMutex.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	library, err := r.findLibrary()
	if err != nil {
		return err
	}
	// Microsoft's builds hold a telemetry client, which reads this as the library loads.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("cannot load onnxruntime: %w; run make to fetch it", err)
	}
	return ort.DisableTelemetry()
}

func (r *Runtime) resolveDevice(requested Device) (Device, error) {
	if requested == CPU {
		return CPU, nil
	}
	switch err := r.probeCUDA(); {
	case err == nil:
		return CUDA, nil
	case requested == CUDA:
		return "", fmt.Errorf("no working CUDA GPU: %w; or use --device cpu", err)
	}
	return CPU, nil
}

// probeGraph is the ONNX model y = Relu(x), for a float vector x.
const probeGraph = "\x08\x08:7\n\x0c\n\x01x\x12\x01y\"\x04Relu\x12\x05probeZ\x0f\n\x01x\x12\n\n\x08\x08\x01\x12\x04\n\x02\x08\x01" +
	"b\x0f\n\x01y\x12\n\n\x08\x08\x01\x12\x04\n\x02\x08\x01B\x04\n\x00\x10\x11"

func (r *Runtime) probeCUDA() error {
	library, err := r.findLibrary()
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(library), cudaProviderFile)); err != nil {
		return errors.New("this build has no CUDA provider; on a machine with an NVIDIA GPU, run make GPU=1 or install the wheel's gpu extra")
	}
	if err := r.probe(CUDA); err != nil {
		return fmt.Errorf("%w; check the NVIDIA driver, and that the CUDA and cuDNN libraries are on LD_LIBRARY_PATH", err)
	}
	return nil
}

func (r *Runtime) probe(device Device) error {
	session, err := r.newSession(device, 0, []byte(probeGraph), []string{"x"}, []string{"y"})
	if err != nil {
		return err
	}
	_, err = session.Run(Floats([]float32{1}, 1))
	return err
}

// newSessionOptions gives each run one thread, since the pool runs a batch on every core.
func newSessionOptions(device Device, weightBits int) (*ort.SessionOptions, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	// Shapes change from run to run, so a cached memory pattern is never reused.
	err = errors.Join(options.SetIntraOpNumThreads(1), options.SetInterOpNumThreads(1), options.SetMemPattern(false),
		// This prevents a graph from reading external weight files.
		options.AddSessionConfigEntry("session.model_external_initializers_file_folder_path", os.DevNull))
	if device == CPU {
		// Fused with its bias, an 8-bit product of two matrices would run in floats, and fail under the setting below.
		err = errors.Join(err, options.AddSessionConfigEntry("optimization.disable_specified_optimizers", "MatMulAddFusion"))
		if weightBits == 7 || cpu.X86.HasAVX512VNNI || cpu.X86.HasAVXVNNI {
			return options, err
		}
		// Without VNNI, x86's fast product saturates on 8-bit weights. This picks an exact one, at half the speed.
		return options, errors.Join(err, options.AddSessionConfigEntry("session.x64quantprecision", "1"))
	}
	cuda, cudaErr := ort.NewCUDAProviderOptions()
	if cudaErr != nil {
		return options, errors.Join(err, cudaErr)
	}
	// The integer kernels are CPU-only: this dequantizes the weights once, at load.
	return options, errors.Join(err, options.AddSessionConfigEntry("session.disable_quant_qdq", "1"),
		options.AppendExecutionProviderCUDA(cuda), cuda.Destroy())
}
