package schema

// RelationAttributes holds what the text asserts about a relation. Each field is a column, as in FindingAttributes.
type RelationAttributes struct {
	Direction   Direction `column:"direction" doc:"'positive' if more of one argument goes with, or causes, more of the other; 'negative' if less; NULL if the text does not say, or negates it"`
	Speculative bool      `column:"speculative" doc:"whether the relation is a hypothesis, an aim or hedged"`
}

var relationAttributeColumns = listColumns[RelationAttributes]()

// FillRow sets the attribute columns of row.
func (a *RelationAttributes) FillRow(row map[string]any) { fillRow(row, relationAttributeColumns, a) }

// Direction is the sign of a relation.
type Direction uint8

// The directions, in the order of a pair head's logits.
const (
	NoDirection Direction = iota
	Positive
	Negative
)

func (d Direction) String() string { return [...]string{"", "positive", "negative"}[d] }
