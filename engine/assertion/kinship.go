package assertion

import "strings"

var (
	parentByLineage = map[string]string{"maternal": "mother", "paternal": "father", "parental": "parent"}
	lineageByParent = map[string]string{"mother": "maternal", "father": "paternal"}
	// kinByParentsKin maps a parent's relative to the patient's.
	kinByParentsKin = map[string]string{"mother": "grandmother", "father": "grandfather", "parent": "grandparent", "sister": "aunt", "brother": "uncle"}
)

// describeRelative returns the kinship term of the relative at i, such as "maternal aunt" for "her mother's sister", or "" if the cue
// names none. Coordinated relatives are joined by "and".
func (d *docState) describeRelative(s statement, i int) string {
	node, _ := d.values.relatives.findLongest(d.doc.Words[s[i].words.Start:s[i].words.Stop])
	name := node.value
	if name == "" {
		return ""
	}
	governor := s.findGovernor(i)
	for j := i - 1; j > governor; j-- {
		switch u := &s[j]; {
		case u.is(anyRelative) && s[j+1].key == "'":
			possessor := d.describeRelative(s, j)
			if side, kin := lineageByParent[possessor], kinByParentsKin[name]; side != "" && kin != "" {
				return side + " " + kin
			}
			return strings.TrimPrefix(possessor+"'s "+name, "'s ")
		case u.key == "half" || u.key == "great":
			name = u.key + "-" + name
		case u.is(lineage):
			name = u.key + " " + name
		}
	}
	if s.at(governor).is(and) && s.at(governor-1).is(anyRelative) {
		return strings.TrimPrefix(d.describeRelative(s, governor-1)+" and "+name, " and ")
	}
	return name
}
