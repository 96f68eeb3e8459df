# The linking rules of MeSH; index/concept/rules.go defines the keys. The rules and the overrides are model-written.
prefix: "MESH:"
release: "2024"
credit: >-
  Medical Subject Headings, courtesy of the U.S. National Library of Medicine. Further synonyms come from BioRED, BC5CDR,
  NCBI Disease, NLM-Chem, the Disease Ontology (CC BY) and the Human Phenotype Ontology.
subsets: [diseases, chemicals, anatomy, organisms, foods, techniques, persons, psychology, phenomena]
trees:
  # Diseases, mental disorders, behavioral symptoms, neurobehavioral manifestations, anxiety and substance use.
  diseases: [C, F03, F01.145.126, F01.700, F01.470.132]
  chemicals: [D]
  anatomy: [A]
  organisms: [B]
  foods: [J02, G07.203]
  techniques: [E, H01.158, H01.548, L01, N05.715.360, N06.850.520, G17]
  persons: [M, F01.829.263]
  psychology: [F01, F02]
  phenomena: [G]
rules:
  "":
    words: &plain_words
      ignored: [of, the, and, an, in]
      equivalents: {bacteria: bacterium, analyse: analysis, feces: fecal}
    prefix: '(?i)^(?:(?:human|mouse|murine|rat|host|whole|total|normal|healthy|left|right|adult|fresh|the)\s+)+$'
    suffixes:
      - pattern: '(?i)^(?:\s+(?:tissues?|samples?|regions?|composition|profiles?|analys[ie]s|methods?|techniques?|approach|assays?|tests?|intake|consumption|supplements?|supplementation))+$'
    min_short_form_length: 5
  phenomena:
    words: *plain_words
    prefix: '\s$'
    suffixes:
      - pattern: '(?i)^(?:\s+(?:compositions?|profiles?|communit(?:y|ies)|structure|diversity))+$'
    blocker: &conjunctions '(?i)\b(?:non|anti|no|not|and|or|versus|vs|without)\b|/'
  persons:
    words: *plain_words
    prefix: '\s$'
    suffixes:
      - pattern: '(?i)^\s+(?:with|who|from|aged|diagnosed|suffering|affected|undergoing|receiving)\b'
      - pattern: '(?i)^\s+(?:groups?|cohorts?|populations?)$'
    blocker: '(?i)^(?:non|no)\b|\b(?:and|or)\s+(?:\S+\s+)?$'
  diseases:
    rewrites:
      - {from: '(?i)\bnon[- ]', to: 'non'}
      - {from: '(?i)\btype[- ]I\b', to: 'type 1'}
    words:
      ignored: [of, the, an, in, to, with, type]
      equivalents:
        {cancer: neoplasm, tumor: neoplasm, malignancy: neoplasm, neoplasia: neoplasm, neoplastic: neoplasm,
         disorder: disease, illness: disease, condition: disease, defect: abnormality, anomaly: abnormality, malformation: abnormality,
         damage: injury, deficit: deficiency, deficient: deficiency, bleeding: hemorrhage, impairment: dysfunction,
         renal: kidney, hepatic: liver, cardiac: heart, pulmonary: lung, gastric: stomach, cerebral: brain, ocular: eye,
         cutaneous: skin, dermal: skin, mammary: breast, oral: mouth, muscular: muscle, uterine: uterus, ovarian: ovary,
         prostatic: prostate, pancreatic: pancreas, colonic: colon, rectal: rectum, esophageal: esophagus, testicular: testis,
         intestinal: intestine, gut: intestine, venous: vein, arterial: artery, neurological: neurologic, paediatric: childhood,
         inherited: hereditary, familial: hereditary, diabetic: diabetes, obese: obesity, autistic: autism, epileptic: epilepsy,
         ii: "2", iii: "3", iv: "4"}
      endings: [ically, ical, osis, otic, ion, ive, ous, ia, ic, al, ed, y, a, e]
    prefix: '\s$'
    suffixes:
      - pattern: '(?i)^(?:[\s-]+(?:patients?|subjects?|individuals?|participants?|groups?|cohorts?|cases?|mice|rats?|models?|diseases?|disorders?|syndromes?|episodes?|attacks?|events?|lesions?|(?:virus )?infections?|phenotypes?|risk|severity|progression|onset|pathogenesis|diagnosis))+$'
      - pattern: '(?i)^,?[\s-]+(?:type|stage|grade|subtype)[\s-]+\w{1,4}$'
    blocker: '(?i)\b(?:non\w*|anti\w*|no|not|and|or|versus|vs|without|pseudo|against|of|in|with|to|for)\b|/'
    generic: ["MESH:D004194", "MESH:D013577", "MESH:D014947", "MESH:D003643", "MESH:D000013", "MESH:D020763", "MESH:D012816", "MESH:D064420",
              "MESH:D000014", "MESH:D007239", "MESH:D014777"]
    # A symptom or an animal's behavior is not the diagnosis that it resembles.
    exclusions:
      - pattern: '(?i)\blike\b|\bsymptom|\bbehaviou?rs?$|\btraits?\b|\bmood$'
        subtrees: ["MESH:D003866", "MESH:D001008", "MESH:D019964", "MESH:D019967", "MESH:D002659", "MESH:D003704", "MESH:D019636"]
      # In physiology, a depression is a decrease.
      - pattern: '(?i)\b(?:ST|segment|synaptic|long-term|spreading|myocardial|cardiac|cardiovascular|marrow|CNS|ventilatory|locomotor)[\s-]+depression'
        subtrees: ["MESH:D003863", "MESH:D003866"]
    min_typo_length: 9
  chemicals:
    words:
      ignored: [of, the]
      equivalents: {drug: agent, medication: agent, blocker: antagonist}
    prefix: '(?i)^(?:(?:serum|plasma|blood|urinary|fecal|faecal|brain|dietary|oral|intravenous|total|free|circulating|endogenous|exogenous|human|recombinant|microbial|bacterial|gut|intestinal|host|pro-?inflammatory|inflammatory|high-dose|low-dose)\s+|(?:[LD]|DL|\([+-]\)|\(\+/-\)|\[?(?:3H|14C|13C|125I)\]?)-)+$'
    suffixes:
      - pattern: '(?i)^(?:\s+(?:levels?|concentrations?|supplements?|supplementation|treatments?|therapy|drugs?|medications?|compounds?|ions?|salts?|hydrochloride|HCl|sulfate|sulphate|mesylate|maleate|citrate|sodium))+$'
      - pattern: '^\(?\d?[+-]\)?$'
    min_short_form_length: 4
overrides:
  Neoplasms: [cancer, malignancy, malignant tumor]
  Depression: [depressive symptoms, depressive symptomatology, symptoms of depression, depressed mood]
  Depressive Disorder, Major: [major depression, MDD]
  Anxiety: [anxiety symptoms, symptoms of anxiety]
  Autism Spectrum Disorder: [ASD]
  Attention Deficit Disorder with Hyperactivity: [ADHD, attention deficit hyperactivity disorder]
  Stress Disorders, Post-Traumatic: [PTSD]
  Cognitive Dysfunction: [cognitive impairment, mild cognitive impairment, cognitive decline, cognitive deficits]
  Irritable Bowel Syndrome: [IBS]
  Inflammatory Bowel Diseases: [IBD]
  Non-alcoholic Fatty Liver Disease:
    [NAFLD, NASH, MASLD, MAFLD, nonalcoholic steatohepatitis, metabolic dysfunction-associated steatotic liver disease,
     metabolic dysfunction-associated fatty liver disease, metabolic-associated fatty liver disease]
  Diabetes Mellitus, Type 2: [type 2 diabetes, T2D, T2DM]
  Diabetes Mellitus, Type 1: [type 1 diabetes, T1D, T1DM]
  Renal Insufficiency, Chronic: [chronic kidney disease, CKD]
  Pulmonary Disease, Chronic Obstructive: [COPD]
  Clostridium Infections: [Clostridioides difficile infection, Clostridium difficile infection, C. difficile infection]
  Helicobacter Infections: [Helicobacter pylori infection, H. pylori infection]
  Neuroinflammatory Diseases: [neuroinflammation]
  Neurodegenerative Diseases: [neurodegenerative disorders]
  Nervous System Diseases: [neurological disorders, neurological diseases]
  Mental Disorders: [psychiatric disorders, neuropsychiatric disorders, mental illness, mental health disorders]
  # MeSH lists "cirrhosis" under Fibrosis, but articles mean the liver's.
  Liver Cirrhosis: [cirrhosis, cirrhotic]
  Congenital Abnormalities: [malformations, congenital malformations]
  Neurotransmitter Agents: [neurotransmitters]
  Parkinson Disease: ["Parkinson's"]
  Alzheimer Disease: ["Alzheimer's"]
  Crohn Disease: ["Crohn's"]
  Amyloid beta-Peptides: [Aβ, β-amyloid]
  Persons: [individuals, people, subjects]
  Aged: [older adults, older people, elderly]
  Dysbiosis: [microbial imbalance]
  Fatty Acids, Volatile: [short-chain fatty acids, SCFA]
  Lipopolysaccharides: [LPS]
  Bile Acids and Salts: [bile acids, bile salts]
  Antidepressive Agents: [antidepressants]
  Antipsychotic Agents: [antipsychotics]
  Anti-Bacterial Agents: [antibiotics]
  Gastrointestinal Microbiome:
    [intestinal microbiota, intestinal microbiome, intestinal flora, intestinal microflora, enteric microbiota, gut microbial community, gut microbes]
  Microbiota: [microbiome, microflora, microbial community]
  Gastrointestinal Tract: [gut, GI tract, digestive tract]
  Feces: [stool]
  Healthy Volunteers: [healthy controls, healthy subjects, healthy individuals, healthy participants]
  Diet, High-Fat: [HFD]
  Fecal Microbiota Transplantation: [FMT, fecal microbiota transplant, fecal transplant]
