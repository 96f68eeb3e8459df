# Sequence variants have no concepts: patterns give a dbSNP id, or the normalized form of tmVar and BioRED.
# index/concept/rules.go defines the keys. The rules are model-written.
release: "1"
credit: The normalized form is that of tmVar (Wei et al., NCBI).
rules:
  "":
    rewrites:
      - {from: '\s*(?:-{0,2}>|→|&gt;)\s*', to: '>'}
      - {from: '(?i)\b(?:mutations?|variants?|polymorphisms?|substitution|transition|transversion)\b', to: ''}
      # Amino acids become one letter. The marker p. keeps Ala12Thr from being read as nucleotides.
      - {from: '^\(?((?:Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val|Ter))', to: 'p.$1'}
      - {from: 'alanine|Ala', to: "A"}
      - {from: 'arginine|Arg', to: "R"}
      - {from: 'asparagine|Asn', to: "N"}
      - {from: 'aspartate|aspartic acid|Asp', to: "D"}
      - {from: 'cysteine|Cys', to: "C"}
      - {from: 'glutamine|Gln', to: "Q"}
      - {from: 'glutamate|glutamic acid|Glu', to: "E"}
      - {from: 'glycine|Gly', to: "G"}
      - {from: 'histidine|His', to: "H"}
      - {from: 'isoleucine|Ile', to: "I"}
      - {from: 'leucine|Leu', to: "L"}
      - {from: 'lysine|Lys', to: "K"}
      - {from: 'methionine|Met', to: "M"}
      - {from: 'phenylalanine|Phe', to: "F"}
      - {from: 'proline|Pro', to: "P"}
      - {from: 'serine|Ser', to: "S"}
      - {from: 'threonine|Thr', to: "T"}
      - {from: 'tryptophan|Trp', to: "W"}
      - {from: 'tyrosine|Tyr', to: "Y"}
      - {from: 'valine|Val', to: "V"}
      - {from: 'Stop|stop|Ter', to: "X"}
      - {from: '\*$', to: X}
      - {from: '(?i)[\s-]+to[\s-]+', to: '>'}
      - {from: '(?i)\bat (?:(?:position|codon|nucleotide|residue|amino acid)s? ?)+', to: '@'}
      - {from: '[\s()]', to: ''}
      # A position without a reference sequence is taken as one in coding DNA.
      - {from: '^((?:IVS|[-*+])?\d|[ACGT][-+]?\d+>?[ACGT]$)', to: 'c.$1'}
    patterns:
      - {from: '(?i)^rs#?(\d+)', to: 'rs$1'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)([ACGT])[>/]([ACGT])$', to: '$1|SUB|$3|$2|$4'}
      - {from: '^([cgmr])\.?([ACGT])((?:IVS|[-*+])?\d+(?:[+-]\d+)?)>?([ACGT])$', to: '$1|SUB|$2|$3|$4'}
      - {from: '^([ACGT])[>/]([ACGT])@?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)?$', to: 'c|SUB|$1|$3|$2'}
      - {from: '^c\.(\d+)([A-Z])/([A-Z])$', to: 'p|SUB|$2|$1|$3'}
      - {from: '^(?:p\.?)?([A-Z])-?(\d+)[>-]?([A-Z])$', to: 'p|SUB|$1|$2|$3'}
      - {from: '^(?:p\.?)?([A-Z])[>/]([A-Z])@?(\d+)?$', to: 'p|SUB|$1|$3|$2'}
      - {from: '^(?:p\.?)?([A-Z])(\d+)([A-Z]?)fs[X*]?(\d*)$', to: 'p|FS|$1|$2|$3|$4'}
      - {from: '^(?:p\.?)?([A-Z])(\d+)del$', to: 'p|DEL|$2|$1'}
      - {from: '^(?:p\.?)?(?:[Dd]elta|Δ|del)-?([A-Z])(\d+)$', to: 'p|DEL|$2|$1'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)(?:_((?:IVS|[-*+])?\d+(?:[+-]\d+)?))delins([ACGT]*|\d+)$', to: '$1|INDEL|${2}_$3|$4'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)delins([ACGT]*|\d+)$', to: '$1|INDEL|$2|$3'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)(?:_((?:IVS|[-*+])?\d+(?:[+-]\d+)?))del([ACGT]*|\d+)$', to: '$1|DEL|${2}_$3|$4'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)del([ACGT]*|\d+)$', to: '$1|DEL|$2|$3'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)(?:_((?:IVS|[-*+])?\d+(?:[+-]\d+)?))ins([ACGT]*|\d+)$', to: '$1|INS|${2}_$3|$4'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)ins([ACGT]*|\d+)$', to: '$1|INS|$2|$3'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)(?:_((?:IVS|[-*+])?\d+(?:[+-]\d+)?))dup([ACGT]*|\d+)$', to: '$1|DUP|${2}_$3|$4|'}
      - {from: '^([cgmr])\.?((?:IVS|[-*+])?\d+(?:[+-]\d+)?)dup([ACGT]*|\d+)$', to: '$1|DUP|$2|$3|'}
