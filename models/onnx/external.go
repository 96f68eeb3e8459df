package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// MaxModelSize is protobuf's limit on a serialized message, in bytes.
const MaxModelSize = math.MaxInt32

// ErrTooLarge is the error for a model that exceeds MaxModelSize with its external data.
var ErrTooLarge = errors.New("the graph and its weights exceed the limit of 2 GiB; use a quantized or float16 export")

// dataLocationExternal is a value of TensorProto.DataLocation.
const dataLocationExternal = 1

// InlineExternalData returns model with the external data of its initializers and constants stored in the model itself.
// It calls read once for each file, with a path that is relative to the model's directory and does not leave it.
func InlineExternalData(model []byte, read func(location string) ([]byte, error)) ([]byte, error) {
	files, totalSize := map[string][]byte{}, len(model)
	inlineTensor := func(tensor []byte) ([]byte, error) {
		if location, _ := protowire.ConsumeVarint(getValue(tensor, tensorDataLocation)); location != dataLocationExternal {
			return tensor, nil
		}
		entries := map[string]string{}
		for _, entry := range getValues(tensor, tensorExternalData) {
			entries[string(getValue(entry, entryKey))] = string(getValue(entry, entryValue))
		}
		location := entries["location"]
		if !filepath.IsLocal(location) {
			return nil, fmt.Errorf("the external data location %q is outside the graph's directory", location)
		}
		file, cached := files[location]
		if !cached {
			var err error
			if file, err = read(location); err != nil {
				return nil, fmt.Errorf("external data: %w", err)
			}
			files[location] = file
		}
		offset, offsetErr := strconv.Atoi(cmp.Or(entries["offset"], "0"))
		length, lengthErr := strconv.Atoi(cmp.Or(entries["length"], strconv.Itoa(len(file)-offset)))
		if offsetErr != nil || lengthErr != nil || offset < 0 || length < 0 || length > len(file)-offset {
			return nil, fmt.Errorf("the external data file %q has %d bytes, but a tensor has offset=%q and length=%q; copy or export it again",
				location, len(file), entries["offset"], entries["length"])
		}
		if totalSize += length; totalSize > MaxModelSize {
			return nil, ErrTooLarge
		}
		return slices.Concat(removeFields(tensor, tensorExternalData, tensorDataLocation, tensorRawData),
			encodeHeader(tensorRawData, length), file[offset:offset+length]), nil
	}
	return transforms{modelGraph: graphTransform{
		graph:     transforms{graphInitializer: inlineTensor},
		node:      transforms{},
		attribute: transforms{attributeTensor: inlineTensor},
	}.apply}.apply(model)
}
