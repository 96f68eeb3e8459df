package udf

// Options that mean the same in every function.
var (
	modelOption     = Field{Name: "model", Type: Varchar, Doc: "a built-in name, an installed name or a bundle's directory"}
	thresholdOption = Field{Name: "threshold", Type: Double, Doc: "the lowest score to report, from 0 to 1, in place of the model's own"}
)
