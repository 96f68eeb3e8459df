# The linking rules of NCBI Taxonomy; index/concept/rules.go defines the keys. The rules and the overrides are model-written.
prefix: "NCBITaxon:"
release: "2026-08-21"
credit: NCBI Taxonomy, by the U.S. National Library of Medicine, with some parents from GTDB (CC BY-SA 4.0) and MeSH.
subsets: [prokaryotes]
ranks:
  [domain, superkingdom, realm, kingdom, subkingdom, superphylum, phylum, subphylum, superclass, class, subclass, infraclass, cohort,
   subcohort, superorder, order, suborder, infraorder, parvorder, superfamily, family, subfamily, tribe, subtribe, genus, subgenus,
   section, subsection, series, species group, species subgroup, species, subspecies, varietas, forma, forma specialis, serogroup,
   serotype, biotype, genotype, strain, isolate, clade]
# In a user's own NCBITaxon file, these types of RELATED synonym are names too. Former names have the type "synonym".
synonym_types: [synonym, genbank_synonym, equivalent_name, common_name, genbank_common_name, acronym, genbank_acronym, misspelling]
rules:
  "":
    derivations:
      # L. reuteri
      - {from: '^(?:Candidatus )?\[?([A-Z])[a-z]+\]? ([a-z]{3,})$', to: '$1. $2'}
      - {from: '^([A-Z])[a-z]+ ([a-z]+) subsp\. ([a-z]+)$', to: '$1. $2 subsp. $3'}
      - {from: '^([A-Z][a-z]+ [a-z]+) subsp\. ([a-z]+)$', to: '$1 $2'}
      - {from: '^Candidatus (.+)$', to: '$1'}
      # NCBI marks a homonym, as in "Bacillus <firmicutes>".
      - {from: '^(.+) (?:<.+>|\([a-z ]+\))$', to: '$1'}
    abbreviated_name: '^([A-Z])(?:\. ?| )([a-z]{3,}.*)$'
    rewrites:
      - {from: '_+', to: ' '}
      # Of a lineage such as "f__Lachnospiraceae;g__Blautia", the last name counts.
      - {from: '^[dkpcofg] .*[;|.] ?([pcofgs] [A-Z])', to: '$1'}
      - {from: '\b(?:ssp|subspecies)\b\.?', to: 'subsp.'}
      - {from: '\bCa\. ', to: 'Candidatus '}
      # SILVA numbers the clusters of a genus, as in Prevotella9.
      - {from: '^([A-Z][a-z]{5,})(\d)$', to: '$1 $2'}
      # A former name in brackets, as in "Clostridioides (Clostridium) difficile".
      - {from: '^([A-Z][a-z]+) \((?:formerly |previously )?[A-Z][a-z]+\) ([a-z])', to: '$1 $2'}
    rank_words:
      {phylum: phylum, phyla: phylum, class: class, classes: class, order: order, orders: order, family: family, families: family,
       genus: genus, genera: genus, spp: genus, p: phylum, c: class, o: order, f: family, g: genus}
    prefix: '[\s(\[]$'
    single_name: true
    weak_part: '^[a-z]+$'
    blocker: '(?i)\b(?:non|anti|and|or|to|versus|vs|ratios?|like|against|without)\b|phage|virus|toxin|vaccine|/[A-Z][a-z]{4}|\b[A-Z][a-z]{4,}\s*[/,]'
    suffixes:
      - pattern: '(?i)^[\])]?(?:[\s-]+\(?(?:spp?|species|genus|genera|family|families|order|class|phylum|phyla|taxa|taxon|strains?|isolates?|members?|bacteri(?:a|um)|abundances?|levels?|populations?|cells|counts?|unclassified|models?|pups|offspring|embryos?|larvae)\)?\.?)+$'
      - {pattern: '^ (?:sensu stricto(?: \d{1,2})?|\d)$', ranks: [genus]}
      # A strain gets its species.
      - pattern: '^[\])]?(?:[\s-]+(?:\S*[A-Z0-9]\S*|strains?|str\.|group|complex|type|(?:subsp|var|serovar|serotype|biovar|pv|bv)\.? \S+))+$'
        ranks: [species, subspecies]
    # "Beneficial bacteria" is not the domain.
    generic: ["NCBITaxon:2", "NCBITaxon:2157", "NCBITaxon:10239", "NCBITaxon:4751", "NCBITaxon:33208"]
    min_typo_length: 9
    min_short_form_length: 3
overrides:
  Homo sapiens: [human, humans, patient, patients, inpatient, outpatient, man, men, woman, women, people, person, persons, boy, girl, child, children, infant, participant, volunteer]
  Mus musculus: [mouse, mice, murine]
  Rattus norvegicus: [rat, rats]
  Danio rerio: [zebrafish]
  Sus scrofa: [pig, piglet, swine, porcine]
  Bos taurus: [cow, cattle, bovine, calf, calves]
  Ovis aries: [sheep, ovine, lamb, ewe]
  Canis lupus familiaris: [dog, dogs, canine]
  Felis catus: [cat, cats, feline]
  Equus caballus: [horse, equine]
  Gallus gallus: [chicken, chick, broiler, hen]
  Oryctolagus cuniculus: [rabbit]
  Cavia porcellus: [guinea pig]
  Cricetulus griseus: [Chinese hamster]
  Macaca mulatta: [rhesus macaque, rhesus monkey]
  Drosophila melanogaster: [fruit fly, fruit flies]
  Saccharomyces cerevisiae: [yeast, S. cerevisiae, S. boulardii]
  Caenorhabditis elegans: [C. elegans]
  Candida albicans: [C. albicans]
  Escherichia coli: [E. coli]
  Staphylococcus aureus: [S. aureus, MRSA]
  Streptococcus pneumoniae: [pneumococcus, pneumococci, pneumococcal]
  Streptococcus agalactiae: [group B Streptococcus, Streptococcus group B]
  Streptococcus pyogenes: [group A Streptococcus, Streptococcus group A]
  Salmonella enterica:
    [Salmonella Typhimurium, Salmonella Typhi, Salmonella Enteritidis, S. Typhimurium, S. Typhi, S. Enteritidis]
  Enterococcus faecalis: [E. faecalis]
  Bifidobacterium: [bifidobacteria]
  Lactobacillus: [lactobacilli]
  Streptococcus: [streptococci]
  Staphylococcus: [staphylococci]
  Enterococcus: [enterococci]
  Mycobacterium: [mycobacteria]
  Bifidobacterium longum subsp. infantis: [Bifidobacterium infantis, B. infantis]
  Bifidobacterium animalis subsp. lactis: [Bifidobacterium lactis, B. lactis]
  Lacticaseibacillus rhamnosus: [LGG, Lactobacillus GG]
  # Both the phylum and a class had this name, and articles mean the phylum unless they state the rank.
  Actinomycetota: [Actinobacteria]
