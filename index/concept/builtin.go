package concept

import "strings"

// FileExtension ends the name of an index file.
const FileExtension = ".index"

// TaxonomyName is the built-in vocabulary whose rules and ranks an added taxonomy takes.
const TaxonomyName = "ncbitaxon"

// builtins lists the vocabularies that ship as index files, with the prefix that selects each without opening it.
var builtins = []struct{ name, prefix string }{
	{TaxonomyName, "NCBITaxon"}, {"mesh", "MESH"}, {"hgnc", "NCBIGene"}, {"variants", ""}, {"gutbrainie", ""},
}

// ListBuiltinNames returns the names of the built-in index files.
func ListBuiltinNames() (names []string) {
	for _, builtin := range builtins {
		names = append(names, builtin.name)
	}
	return names
}

// FindBuiltinName returns the name of the built-in index whose ids have prefix, in any letter case, or "".
func FindBuiltinName(prefix string) string {
	for _, builtin := range builtins {
		if prefix != "" && strings.EqualFold(prefix, builtin.prefix) {
			return builtin.name
		}
	}
	return ""
}
