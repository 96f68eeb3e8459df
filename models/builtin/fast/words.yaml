# Which words the dictionary takes for the same, and what part each plays in a phrase.
# Every value is a list of lower-case words or rules, separated by spaces.

# Plural endings, as suffix>replacement. The first that fits is used.
plurals: >-
  sses>ss ss>ss ous>ous us>us is>is ies>y xes>x aches>ache ches>ch shes>sh uses>us yses>ysis hoses>hosis toses>tosis
  enoses>enosis roses>rosis oses>ose omata>oma ae>a vi>vus li>lus bi>bus s
# Letters that British and American English, and common slips, spell differently.
spellings: >-
  toe>toe ae>e oe>e ph>f our>or ize>ise iza>isa izi>isi yze>yse fibre>fiber centre>center litre>liter goitre>goiter leuco>leuko grey>gray
  fontanelle>fontanel disk>disc mould>mold vermillion>vermilion
# Endings of derived words. Up to three are removed, as long as four letters stay.
derivations: >-
  yly>yl galy>gal faly>fal maly>mal ically ally ly ies ary ity y
  plastic>plas ectic>ex otic>os ytic>ys etic>es itic>it ric>r ic iac
  itis>it osis>os esis>es ysis>ys ness eous ious ous us
  ial eal al ular>ul ism um ment ation ion on ened ening
  pped>p tted>t bbed>b rred>r nned>n ated ed pping>p tting>t bbing>b rring>r nning>n ating ing
  ia a ate e

# Words that only look derived from or misspelt for a word of the ontology.
unrelated: >-
  general generation generate gene genus media median medic medical medication internal organic organism patience
  positional position station partly parted pressing hearing heading headed handed handedness facing faced backing
  colic colonic colony coma comma corn cornea corneal callus collar anomia anomic mentum menton manifest manifested manifesting
  extreme extremely mediated affected affecting neurite neuritic neutrophil neutrophilic eosinophil eosinophilic chorionic clone clonal clonic
  hairy intoe hydrophobic hydropic hypoglossal autophagy autophagic ontology academia fitting stemming micrograph phallus
  neuroregeneration heterotopic myoclonic neoplastic alcoholic dissociated negatively limbal largely shortly lower
  sensitive palmaris spinning mouthing fibrosis hemophilia test encephalitis darier dent gas complication reaching hemithorax

# The same word.
same:
  - foot feet
  - tooth teeth
  - calf calves
  - phalanx phalanges
  - naris nares
  - ala alae
  - iris irides
  - helix helices
  - testis testes
  - cortex cortices
  - varix varices
  - foramen foramina
  - stria striae
  - 1st first
  - 2nd second
  - 3rd third
  - 4th fourth
  - 5th fifth
  - eyelid lid
  - eyelash lash
  - eyebrow brow
  - earlobe earlobes

# Words for the same thing that the endings above do not relate.
kin:
  - 1 1st i
  - 2 2nd ii
  - 3 3rd iii
  - 4 4th iv
  - 5 5th
  - kidney renal
  - liver hepatic
  - heart cardiac
  - lung pulmonary
  - eye ocular ophthalmic
  - cerebrum cerebral
  - vertebra vertebral
  - retina retinal
  - cornea corneal
  - ear otic auricular aural
  - nose nasal
  - nostril naris
  - mouth oral
  - tooth dental
  - tongue lingual
  - gum gingiva gingival
  - face facial facies
  - skin cutaneous dermatologic dermatological
  - bone bony osseous
  - muscle muscular musculature
  - joint articular
  - skull cranial cranium
  - spine spinal
  - neck nuchal
  - chest thorax thoracic
  - abdomen abdominal
  - stomach gastric
  - intestine intestinal bowel
  - spleen splenic
  - pancreas pancreatic
  - larynx laryngeal
  - pharynx pharyngeal
  - phalanx phalangeal
  - palm palmar
  - sole plantar
  - ala alar
  - helix helical
  - lens lenticular
  - testis testicle testicular
  - penis penile phallus
  - pelvis pelvic
  - anus anal
  - femur femoral
  - ulna ulnar
  - radius radial
  - clavicle clavicular
  - mandible mandibular
  - maxilla maxillary
  - patella patellar
  - scapula scapular
  - macula macular
  - cerebellum cerebellar
  - ventricle ventricular
  - artery arterial
  - vein venous
  - cortex cortical
  - diaphragm diaphragmatic
  - epiphysis epiphyseal
  - metaphysis metaphyseal
  - diaphysis diaphyseal
  - cochlea cochlear
  - valve valvular
  - vision visual
  - urine urinary
  - digit digital
  - limb extremity
  - genitalia genital
  - neurologic neurological
  - epilepsy epileptic
  - psychosis psychotic
  - anxiety anxious
  - obesity obese
  - autism autistic
  - hypertension hypertensive
  - hypotension hypotensive
  - hypertelorism hyperteloric
  - hirsutism hirsute
  - deafness deaf
  - edema edematous
  - erythema erythematous
  - eczema eczematous
  - inflammation inflamed
  - swelling swollen
  - wide widely widened widening
  - flat flattened flattening
  - thin thinning thinned thinly
  - low lowered
  - large enlarged enlargement
  - web webbed webbing
  - cup cupped cupping
  - bow bowed bowing
  - pit pitted pitting
  - red reddish redness
  - dry dryness
  - fused fusion
  - prominent prominence
  - protruding protrusion protuberant
  - depressed depression
  - asymmetric asymmetry asymmetrical
  - simple simplified
  - deficiency deficient
  - reduced reduction
  - absent absence
  - occult occulta
  - pain painful
  - tumor neoplasm neoplasia
  - cancer malignancy
  - ovary ovarian
  - uterus uterine
  - esophagus esophageal
  - trachea tracheal
  - bronchus bronchial
  - duodenum duodenal
  - rectum rectal
  - ureter ureteral ureteric
  - urethra urethral
  - bladder vesical
  - peritoneum peritoneal
  - pericardium pericardial
  - myocardium myocardial
  - meninges meningeal
  - thalamus thalamic
  - pons pontine
  - orbit orbital
  - conjunctiva conjunctival
  - umbilicus umbilical
  - glomerulus glomerular
  - humerus humeral
  - distended distention distension
  - occluded occlusion occlusive
  - sclerosis sclerosed sclerotic
  - stenosis stenosed stenotic
  - thrombosis thrombosed thrombotic
  - calcified calcification
  - obstructed obstruction
  - atrophy atrophied
  - hypertrophy hypertrophied
  - ptosis ptotic
  - paralysis paralyzed
  - tremor tremulous
  - lethargy lethargic
  - irritability irritable
  - aggression aggressive aggressiveness
  - stiff stiffness
  - tender tenderness
  - pale paleness
  - lost loss
  - limited limitation
  - deep deepened deepening
  - fissure fissured
  - ulcer ulcerated ulceration
  - infarct infarcted infarction
  - aneurysm aneurysmal
  - tortuous tortuosity

# Words that can stand for one another, less surely.
alike:
  - broad wide
  - large big
  - small tiny hypoplastic underdeveloped underdevelopment
  - long elongated
  - thin slender
  - prominent protruding
  - increased elevated raised high
  - decreased reduced diminished low
  - impaired deficit dysfunction disturbance
  - delayed retardation
  - curved bowed
  - fused synostosis
  - extra supernumerary accessory additional
  - redundant excess excessive
  - sparse scant scanty
  - tumor cancer
  - overlapping overriding
  - hemangioma angioma
  - hearing auditory
  - upturned anteverted
  - upslant upslanting
  - hypermobility hyperextensibility hyperextensible hypermobile laxity lax
  - dilated dilatation
  - stenosis narrowing
  - hemorrhage bleeding
  - edema swelling puffy puffiness
  - macule spot patch
  - recurrent frequent repeated
  - serum plasma circulating
  - concentration level
  - pain ache
  - difficulty trouble
  - lobe lobule
  - limited restricted
  - mobility motion
  - chronic longstanding
  - refractory intractable
  - generalized diffuse widespread
abnormal: abnormal anomaly anomalous malformation malformed defect deformity deformed unusual disorder manifestation problem
# These stand in for "abnormal", and make the finding a normal one.
normal: normal normally unremarkable intact wnl
absent: absent missing aplasia agenesis lack

# Words that are read as other words, in the ontology and in text.
rewrites:
  vitamin a: vitamin α
  hepatitis a: hepatitis α
  immunoglobulin a: iga
  type a: type α
  amyloid a: amyloid α
  hemophilia a: hemophilia α
  hair line: hairline
  ear lobe: earlobe
  finger nail: fingernail
  finger tip: fingertip
  toe nail: toenail
  eye brow: eyebrow
  eye lash: eyelash
  eye lid: eyelid
  brain stem: brainstem
  mid face: midface
  widespaced: wide spaced
  finger pad: fingerpad
  fingertip pad: fingerpad
  lowset: low set
  deepset: deep set
  downward slanting: downslanting
  downward slant: downslanting
  upward slanting: upslanting
  upward slant: upslanting
  great toe: hallux
  big toe: hallux
  first toe: hallux
  1st toe: hallux
  halluces: hallux
  little finger: 5th finger
  pinky finger: 5th finger
  pinkie finger: 5th finger
  dtr: deep tendon reflex
  within normal limits: normal
  absence of: lack
  as well as: and
  b / l: bilateral
  shortness of breath: dyspnea
  short of breath: dyspnea
  one episode: single
  1 episode: single
  single episode: single
  an episode: single
  first episode: single
  isolated episode: single
  w / o: without
  w /: with

# These join the next word where the whole is a known word, as does any hyphenated word that ends in o.
prefixes: pre post non anti hyper hypo micro macro up down over under sub supra infra intra inter extra peri para bi tri uni multi poly hemi semi mid sensori

glue: of the a an his her their its both - '
links: >-
  in on at to for over from with within by is are was were be been being appear appears appeared appearing look looks
  looked looking seem seems seemed feel feels felt remain remains remained has have had noted ( ) " + involving affecting
conjunctions: ', / & and or nor'
breaks: but however although though whereas while except because since which who that when if than

# These may stand between the words of a finding.
modifiers: >-
  mild mildly slight slightly moderate moderately severe severely marked markedly very somewhat quite rather fairly
  relatively significant significantly subtle subtly minimal minimally little bit extremely notably unusually abnormally
  apparently possibly possible probably likely also still overall generally grossly clearly distinctly borderline
  bilateral bilaterally unilateral left right l r lt rt sided side congenital multiple several some all
negations: no not
# A wording of three words or more also counts without these.
omissible: morphology circulating serum plasma concentration level activity feature appearance shape shaped region area

# Parts of the body, besides those that the ontology calls abnormal.
sites: >-
  bridge tip root ridge crease fissure fold lobe earlobe ala palm sole digit pad base wall rim bone nerve muscle gland duct
  cell valve artery vein canal joint cord suture vermilion border arch line crus heel cheek chin jaw gum lip
  hallux thumb finger toe nail phalanx hand foot arm leg limb trunk back body tone reflex tract system process
  vessel airway scrotum labia nipple eyelid eyebrow eyelash
# An adjective such as "hypotonic" is a finding before these, and before no other noun.
people: patient infant baby newborn neonate child boy girl man men woman women male female individual subject children
# A heading with one of these opens a part of a physical examination.
headings: >-
  general gen head skull scalp hair face forehead eye ear nose mouth lip palate teeth philtrum chin jaw throat oropharynx heent ent neck chest thorax
  heart cv cvs cardiovascular lung resp respiratory abdomen abd back spine genitalia gu genitourinary anus limb ext arm leg hand foot finger toe nail
  msk musculoskeletal skeletal joint skin derm neuro neurologic
# These share the noun after them: "upper and lower lips".
positions: upper lower anterior posterior proximal distal inner outer medial lateral superior inferior 1st 2nd 3rd 4th 5th cervical thoracic lumbar
# How a part can look.
shapes: >-
  small large long short broad narrow thin thick flat high low deep prominent curved round pointed tapered cupped simple
  smooth full sparse upturned downturned bulbous depressed absent increased decreased asymmetric rotated set
