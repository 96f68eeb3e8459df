package output

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"slices"
)

const (
	footerKeyPrefix = "lamella."
	// parquetTailSize covers the footer's length, a uint32, and "PAR1".
	parquetTailSize = 8
)

// LocateParquetFooter returns the offset of the footer of a complete Parquet file, and the file's size.
func LocateParquetFooter(file *os.File) (footerOffset, fileSize int64, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, 0, err
	}
	tail := make([]byte, parquetTailSize)
	if _, err := file.ReadAt(tail, info.Size()-parquetTailSize); err != nil {
		return 0, 0, err
	}
	return info.Size() - parquetTailSize - int64(binary.LittleEndian.Uint32(tail)), info.Size(), nil
}

// extendFooter adds the entries whose keys are not in writtenKeys to the key-value metadata of a Parquet file.
// COPY takes that metadata before the query runs, and so before the provenance is known. Nothing points into a footer, so it can grow.
func extendFooter(file *os.File, writtenKeys []string, entries map[string]string) error {
	offset, fileSize, err := LocateParquetFooter(file)
	if err != nil {
		return err
	}
	footer := make([]byte, fileSize-parquetTailSize-offset)
	if _, err := file.ReadAt(footer, offset); err != nil {
		return err
	}
	var added []byte
	count := len(writtenKeys)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !slices.Contains(writtenKeys, key) {
			// A zero byte ends a struct.
			added = slices.Concat(added, encodeStringField(footerKeyPrefix+key), encodeStringField(entries[key]), []byte{0})
			count++
		}
	}
	header := encodeListHeader(len(writtenKeys))
	start := bytes.LastIndex(footer, slices.Concat(header, encodeStringField(footerKeyPrefix+writtenKeys[0])))
	if start < 0 {
		return errors.New("internal error, please report it: the Parquet footer lacks its key-value metadata")
	}
	footer = slices.Concat(footer[:start], encodeListHeader(count), added, footer[start+len(header):])
	_, err = file.WriteAt(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), "PAR1"...), offset)
	return err
}

// encodeListHeader starts a list of count structs, in Thrift's compact protocol.
func encodeListHeader(count int) []byte {
	const structType, longForm = 0x0c, 15
	if count < longForm {
		return []byte{byte(count<<4 | structType)}
	}
	return binary.AppendUvarint([]byte{longForm<<4 | structType}, uint64(count))
}

// encodeStringField encodes a struct's next field, in the same protocol.
func encodeStringField(value string) []byte {
	const nextBinaryField = 0x18
	return append(binary.AppendUvarint([]byte{nextBinaryField}, uint64(len(value))), value...)
}
