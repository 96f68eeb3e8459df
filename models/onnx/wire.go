package onnx

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers in onnx.proto, by message.
const (
	modelGraph, modelMetadata                                            = 7, 14
	graphNode, graphInitializer, graphInput, graphOutput, graphValueInfo = 1, 5, 11, 12, 13
	nodeInput, nodeOutput, nodeOperator, nodeAttribute                   = 1, 2, 4, 5
	attributeName, attributeInt, attributeTensor, attributeGraph         = 1, 3, 5, 6
	attributeType                                                        = 20
	tensorName, tensorRawData, tensorExternalData, tensorDataLocation    = 8, 9, 13, 14
	valueName, valueType, typeTensor, tensorTypeElement                  = 1, 2, 1, 1
	entryKey, entryValue                                                 = 1, 2
)

var errInvalidModel = errors.New("it is not a valid ONNX model")

// A field is a protobuf field. value is the payload of a string or message, and otherwise the encoded value.
type field struct {
	number         protowire.Number
	wireType       protowire.Type
	value, encoded []byte
}

// parseFields returns the fields of message, which they alias. On error it returns those before the invalid one.
func parseFields(message []byte) (fields []field, err error) {
	for len(message) > 0 {
		number, wireType, size := protowire.ConsumeField(message)
		if size < 0 {
			return fields, errInvalidModel
		}
		_, _, tagSize := protowire.ConsumeTag(message)
		value := message[tagSize:size]
		if wireType == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		fields, message = append(fields, field{number, wireType, value, message[:size]}), message[size:]
	}
	return fields, nil
}

// getValues returns the values of a repeated field.
func getValues(message []byte, number protowire.Number) (values [][]byte) {
	fields, _ := parseFields(message)
	for _, f := range fields {
		if f.number == number {
			values = append(values, f.value)
		}
	}
	return values
}

// getValue follows a path of singular fields. It returns nil if one is absent.
func getValue(message []byte, path ...protowire.Number) []byte {
	for _, number := range path {
		values := getValues(message, number)
		if len(values) == 0 {
			return nil
		}
		message = values[len(values)-1]
	}
	return message
}

// A transform returns a new value for a string or message. It does not modify its argument.
type transform func(value []byte) ([]byte, error)

type transforms map[protowire.Number]transform

// apply returns message with each string or message field passed through the transform for its number, if there is one.
func (t transforms) apply(message []byte) ([]byte, error) {
	fields, err := parseFields(message)
	if err != nil {
		return nil, err
	}
	var parts [][]byte
	for _, f := range fields {
		if t[f.number] == nil || f.wireType != protowire.BytesType {
			parts = append(parts, f.encoded)
			continue
		}
		value, err := t[f.number](f.value)
		if err != nil {
			return nil, err
		}
		parts = append(parts, encodeHeader(f.number, len(value)), value)
	}
	return slices.Concat(parts...), nil
}

// removeFields returns a valid message without the fields of the given numbers.
func removeFields(message []byte, numbers ...protowire.Number) (kept []byte) {
	fields, _ := parseFields(message)
	for _, f := range fields {
		if !slices.Contains(numbers, f.number) {
			kept = append(kept, f.encoded...)
		}
	}
	return kept
}

func encodeHeader(number protowire.Number, size int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.BytesType), uint64(size))
}

func encodeMessage(number protowire.Number, parts ...[]byte) []byte {
	value := slices.Concat(parts...)
	return append(encodeHeader(number, len(value)), value...)
}

func encodeString(number protowire.Number, value string) []byte {
	return encodeMessage(number, []byte(value))
}

func encodeInt(number protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), value)
}
