# The linking rules of GutBrainIE's own ids; index/concept/rules.go defines the keys. The task gives every mention an id, often a
# broader one, so any part of a mention may link.
release: "2026"
credit: >-
  Learned from the gold and silver mentions of GutBrainIE 2026 (Martinelli et al.), with the names that NCBI Taxonomy and MeSH give
  the task's concepts.
subsets:
  [anatomical location, animal, bacteria, biomedical technique, chemical, DDF, dietary supplement, drug, food, gene, human, microbiome,
   statistical technique]
rules:
  "":
    words:
      ignored: [of, the, and, an, in]
      endings: [ical, ion, ive, ous, ia, ic, al, ed, y, a, e]
    prefix: ''
    suffixes: [{pattern: ''}]
    min_typo_length: 7
    min_short_form_length: 2
