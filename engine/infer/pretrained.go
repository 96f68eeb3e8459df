package infer

import (
	"path"

	"github.com/lamella-sql/lamella/models"
)

// PretrainedFile is the graph of a model as transformers exports it, which takes token ids.
const PretrainedFile = models.PretrainedGraphFile

// PretrainedInputs are the names that such a graph may take, in order.
var PretrainedInputs = models.PretrainedInputs

// Pretrained describes the inputs and the output of such a graph.
type Pretrained struct {
	// Inputs are the ids, the mask and, if the graph takes them, the token types.
	Inputs []string `json:"inputs"`
	Output string   `json:"output"`
	// Directory holds the graph and its tokenizer, in a bundle of several.
	Directory string `json:"-"`
}

// LoadPretrained loads a bundle's PretrainedFile and tokenizer.
func LoadPretrained(bundle Bundle, pretrained Pretrained) (*Encoder, error) {
	device, err := bundle.Runtime.Device()
	if err != nil {
		return nil, err
	}
	e := &Encoder{Vocabulary: &Vocabulary{}, paired: len(pretrained.Inputs) == 3, limits: limitsByDevice[device]}
	return e, RunConcurrently(
		func() (err error) { e.Tokenizer, err = LoadTokenizer(bundle, pretrained.Directory); return err },
		func() (err error) {
			e.session, err = LoadSession(bundle, path.Join(pretrained.Directory, PretrainedFile), pretrained.Inputs, []string{pretrained.Output})
			return err
		},
	)
}
