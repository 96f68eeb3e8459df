package onnx

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Values of TensorProto.DataType and AttributeProto.AttributeType.
const (
	dataTypeFloat32, dataTypeFloat16, dataTypeFloat64, dataTypeBFloat16 = 1, 10, 11, 16
	attributeTypeInt                                                    = 2
)

const uncastSuffix = "/before_float32_cast"

// CastOutputsToFloat32 returns model with a Cast before each floating-point output of another width.
// The outputs keep their names and shapes.
func CastOutputsToFloat32(model []byte) ([]byte, error) {
	var names []string
	for _, output := range getValues(getValue(model, modelGraph), graphOutput) {
		if needsCast(output) {
			names = append(names, string(getValue(output, valueName)))
		}
	}
	if len(names) == 0 {
		return model, nil
	}
	rename := func(name []byte) ([]byte, error) {
		if slices.Contains(names, string(name)) {
			return []byte(string(name) + uncastSuffix), nil
		}
		return name, nil
	}
	renameValues := graphTransform{
		graph:     transforms{graphValueInfo: transforms{valueName: rename}.apply},
		node:      transforms{nodeInput: rename, nodeOutput: rename},
		attribute: transforms{},
	}
	setElementType := func(tensorType []byte) ([]byte, error) {
		return append(removeFields(tensorType, tensorTypeElement), encodeInt(tensorTypeElement, dataTypeFloat32)...), nil
	}
	retypeOutput := func(output []byte) ([]byte, error) {
		if !needsCast(output) {
			return output, nil
		}
		return transforms{valueType: transforms{typeTensor: setElementType}.apply}.apply(output)
	}
	return transforms{modelGraph: func(graph []byte) ([]byte, error) {
		graph, err := renameValues.apply(graph)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			graph = append(graph, encodeMessage(graphNode,
				encodeString(nodeInput, name+uncastSuffix), encodeString(nodeOutput, name), encodeString(nodeOperator, "Cast"),
				encodeMessage(nodeAttribute, encodeString(attributeName, "to"), encodeInt(attributeInt, dataTypeFloat32), encodeInt(attributeType, attributeTypeInt)),
			)...)
		}
		return transforms{graphOutput: retypeOutput}.apply(graph)
	}}.apply(model)
}

func needsCast(output []byte) bool {
	dataType, _ := protowire.ConsumeVarint(getValue(output, valueType, typeTensor, tensorTypeElement))
	return dataType == dataTypeFloat16 || dataType == dataTypeBFloat16 || dataType == dataTypeFloat64
}
