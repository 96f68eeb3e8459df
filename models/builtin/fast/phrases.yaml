# What the dictionary adds to an ontology's own wordings, and takes from them. Ids that the ontology lacks are ignored.

# Everyday clinical wordings. Each wins over a wording of the ontology that has the same words.
wordings:
  HP:0000028: [nonpalpable testes, impalpable testes] # Cryptorchidism
  HP:0000077: [renal involvement, kidney involvement, renal findings] # Abnormality of the kidney
  HP:0000083: [renal impairment, impaired renal function, worsening renal function] # Renal insufficiency
  HP:0000132: [heavy periods, heavy menstrual bleeding] # Menorrhagia
  HP:0000141: [absent menses, absent periods] # Amenorrhea
  HP:0000155: [mouth ulceration, buccal ulcer] # Oral ulcer
  HP:0000225: [bleeding from gums] # Gingival bleeding
  HP:0000278: [recessed chin, recessed jaw] # Retrognathia
  HP:0000316: [wide spaced eyes] # Hypertelorism
  HP:0000319: [poorly defined philtrum] # Smooth philtrum
  HP:0000365: [hard of hearing, deaf] # Hearing impairment
  HP:0000388: [ear infection] # Otitis media
  HP:0000407: [SNHL] # Sensorineural hearing impairment
  HP:0000414: [bulbous nasal tip] # Bulbous nose
  HP:0000421: [nasal bleeding] # Epistaxis
  HP:0000478: [ocular findings, ocular involvement, ocular features, ophthalmologic findings, ophthalmological abnormality, ocular signs, eye involvement, eye findings] # Abnormality of the eye
  HP:0000486: [crossed eyes] # Strabismus
  HP:0000494: [downslanting eyes] # Downslanted palpebral fissures
  HP:0000496: [ocular motor deficit] # Abnormality of eye movement
  HP:0000504: [visual symptoms] # Abnormality of vision
  HP:0000505: [visual failure, poor sight, poor eyesight] # Visual impairment
  HP:0000508: [droopy eyelid, drooping eyelid] # Ptosis
  HP:0000522: [no tears] # Alacrima
  HP:0000539: [refractive error] # Abnormality of refraction
  HP:0000543: [pale disc] # Optic disc pallor
  HP:0000572: [diminution of vision, deterioration of vision, visual deterioration] # Visual loss
  HP:0000582: [upslanting eyes] # Upslanted palpebral fissure
  HP:0000598: [ear anomaly, ear abnormality] # Abnormality of the ear
  HP:0000613: [light sensitivity, sensitivity to light] # Photophobia
  HP:0000622: [blurry vision, blurring of vision, visual blurring] # Blurred vision
  HP:0000707: [neurological signs, neurologic signs, neurological symptoms, neurologic symptoms, neurological involvement, neurological findings, neurological deficit, neurologic deficit, neurological dysfunction, neurological features] # Abnormality of the nervous system
  HP:0000713: [agitated] # Agitation
  HP:0000716: [depressed mood, low mood, major depressive disorder, depressive symptoms] # Depression
  HP:0000729: [autistic features, autistic traits] # Autistic behavior
  HP:0000736: [inattention, inattentive, poor concentration] # Short attention span
  HP:0000739: [anxious, anxiety disorder] # Anxiety
  HP:0000748: [unprovoked laughter, excessive laughter, frequent laughter] # Inappropriate laughter
  HP:0000750: [late talking] # Delayed speech and language development
  HP:0000752: [hyperactive, overactivity, hypermotoric behavior] # Hyperactivity
  HP:0000767: [sunken chest] # Pectus excavatum
  HP:0000772: [costal anomaly] # Abnormal rib morphology
  HP:0000787: [renal calculus, renal stone] # Kidney stone
  HP:0000817: [no eye contact, lack of eye contact, limited eye contact, not make eye contact, avoids eye contact] # Reduced eye contact
  HP:0000818: [endocrinopathy] # Abnormality of the endocrine system
  HP:0000819: [diabetes] # Diabetes mellitus
  HP:0000821: [hypothyroid] # Hypothyroidism
  HP:0000822: [HTN, hypertensive] # Hypertension
  HP:0000826: [premature puberty] # Precocious puberty
  HP:0000836: [hyperthyroid] # Hyperthyroidism
  HP:0000853: [thyromegaly, enlarged thyroid] # Goiter
  HP:0000858: [irregular menstrual cycles] # Irregular menstruation
  HP:0000892: [forked ribs] # Bifid ribs
  HP:0000924: [skeletal involvement, skeletal changes, skeletal findings, skeletal features] # Abnormality of the skeletal system
  HP:0000951: [skin involvement, cutaneous involvement, skin findings, cutaneous findings, skin changes, cutaneous features] # Abnormality of the skin
  HP:0000952: [jaundiced, icteric, yellowish skin] # Jaundice
  HP:0000953: [hyperpigmented skin, skin darkening] # Hyperpigmentation of the skin
  HP:0000957: [cafe au lait] # Cafe-au-lait spot
  HP:0000961: [cyanosed] # Cyanosis
  HP:0000967: [petechial rash, petechial hemorrhages] # Petechiae
  HP:0000969: [edematous] # Edema
  HP:0000974: [stretchy skin] # Hyperextensible skin
  HP:0000975: [diaphoretic] # Hyperhidrosis
  HP:0000978: [bruises easily] # Bruising susceptibility
  HP:0000980: [pale conjunctiva, conjunctival pallor, looked pale, appeared pale] # Pallor
  HP:0000988: [eruption of skin, cutaneous eruption] # Skin rash
  HP:0000989: [itch, itchy, itchiness] # Pruritus
  HP:0001007: [hirsute] # Hirsutism
  HP:0001010: [decreased pigmentation] # Hypopigmentation of the skin
  HP:0001025: [urticarial rash, wheals] # Urticaria
  HP:0001034: [brown macule] # Hypermelanotic macule
  HP:0001054: [multiple nevi] # Numerous nevi
  HP:0001058: [delayed wound healing] # Poor wound healing
  HP:0001081: [gall stones, gallbladder stones, gallbladder calculi] # Cholelithiasis
  HP:0001085: [optic disc edema, optic disc swelling, swollen optic disc] # Papilledema
  HP:0001123: [visual field loss] # Visual field defect
  HP:0001212: [fetal fingerpads, fetal pads] # Prominent fingertip pads
  HP:0001249: [intellectual impairment, intellectual deficit, mental handicap, mentally handicapped, mentally retarded, reduced intellectual ability, mental subnormality, intellectual retardation, intellectual handicap] # Intellectual disability
  HP:0001250: [convulsions, fits, seizing, seizure disorder, seizure activity, epileptic attacks] # Seizure
  HP:0001251: [ataxic movements] # Ataxia
  HP:0001252: [low tone, decreased tone, poor tone, floppy baby, floppy infant, floppiness] # Hypotonia
  HP:0001263: [GDD, delayed developmental milestones, developmentally delayed] # Global developmental delay
  HP:0001265: [sluggish reflexes, depressed reflexes, hypoactive reflexes] # Hyporeflexia
  HP:0001268: [cognitive deterioration] # Mental deterioration
  HP:0001269: [one sided weakness, hemiparetic] # Hemiparesis
  HP:0001270: [delayed motor development, late walking] # Motor delay
  HP:0001273: [callosal anomaly] # Abnormal corpus callosum morphology
  HP:0001276: [increased tone] # Hypertonia
  HP:0001279: [syncopal, fainted] # Syncope
  HP:0001288: [walking difficulty, difficulty ambulating] # Gait disturbance
  HP:0001289: [confused, disoriented] # Confusion
  HP:0001297: [CVA] # Stroke
  HP:0001310: [past pointing] # Dysmetria
  HP:0001324: [weakness, muscular weakness, weak muscles, loss of strength, reduced muscle strength, decreased motor strength, motor weakness] # Muscle weakness
  HP:0001328: [learning difficulties, learning disability, learning problems, learning disorder] # Specific learning disability
  HP:0001344: [never developed speech, never learned to speak, not able to speak, no speech, no words, not speak, not talk, cannot speak, unable to speak, never spoke, absence of speech, absent language, absent expressive language] # Absent speech
  HP:0001347: [exaggerated reflexes, brisk tendon reflexes, exaggerated tendon reflexes, hyperactive reflexes] # Hyperreflexia
  HP:0001350: [slurring of speech] # Slurred speech
  HP:0001371: [joint contracture, contracture] # Flexion contracture
  HP:0001376: [limited range of motion, reduced range of motion, limited range of movement] # Limitation of joint mobility
  HP:0001386: [swollen joints] # Joint swelling
  HP:0001387: [morning stiffness] # Joint stiffness
  HP:0001392: [liver involvement, hepatic involvement] # Abnormality of the liver
  HP:0001410: [hepatic dysfunction, impaired liver function] # Decreased liver function
  HP:0001508: [faltering growth, growth faltering] # Failure to thrive
  HP:0001510: [retarded growth, growth impairment] # Growth delay
  HP:0001511: [fetal growth restriction, fetal growth retardation] # Intrauterine growth retardation
  HP:0001513: [obese] # Obesity
  HP:0001518: [SGA] # Small for gestational age
  HP:0001520: [LGA, high birth weight] # Large for gestational age
  HP:0001541: [ascitic fluid] # Ascites
  HP:0001596: [loss of hair, hair fall] # Alopecia
  HP:0001609: [hoarse] # Hoarse voice
  HP:0001622: [prematurity, born preterm, born prematurely, preterm infant, premature infant, premature baby, preterm baby, born premature, preterm neonate, preterm newborn] # Premature birth
  HP:0001626: [cardiac involvement] # Abnormality of the cardiovascular system
  HP:0001627: [congenital heart disease] # Abnormal heart morphology
  HP:0001635: [cardiac decompensation] # Congestive heart failure
  HP:0001636: [TOF] # Tetralogy of Fallot
  HP:0001640: [enlarged cardiac silhouette, increased cardiothoracic ratio] # Cardiomegaly
  HP:0001649: [tachyarrhythmia, rapid pulse, rapid heart rate] # Tachycardia
  HP:0001655: [PFO] # Patent foramen ovale
  HP:0001657: [QT prolongation] # Prolonged QT interval
  HP:0001658: [STEMI, NSTEMI] # Myocardial infarction
  HP:0001662: [bradyarrhythmia] # Bradycardia
  HP:0001677: [coronary artery disease, coronary heart disease, CAD] # Coronary artery atherosclerosis
  HP:0001678: [AV block] # Atrioventricular block
  HP:0001681: [angina] # Angina pectoris
  HP:0001712: [LVH] # Left ventricular hypertrophy
  HP:0001742: [blocked nose] # Nasal congestion
  HP:0001761: [high arches] # Pes cavus
  HP:0001789: [fetal hydrops] # Hydrops fetalis
  HP:0001824: [lost weight, losing weight] # Weight loss
  HP:0001873: [low platelets] # Thrombocytopenia
  HP:0001919: [acute renal injury] # Acute kidney injury
  HP:0001944: [dehydrated] # Dehydration
  HP:0001945: [febrile, feverish, pyrexial] # Fever
  HP:0001959: [increased thirst, excessive thirst] # Polydipsia
  HP:0001999: [craniofacial abnormality, dysmorphic features, dysmorphism, characteristic facies, characteristic facial features, characteristic face, typical facies, peculiar facies, distinctive facial features, distinctive craniofacial features, characteristic craniofacial features] # Abnormal facial shape
  HP:0002007: [bossed forehead] # Frontal bossing
  HP:0002013: [vomited, vomits] # Vomiting
  HP:0002014: [loose stools, watery stools] # Diarrhea
  HP:0002018: [nauseated, nauseous] # Nausea
  HP:0002019: [constipated] # Constipation
  HP:0002020: [reflux disease, esophageal reflux] # Gastroesophageal reflux
  HP:0002027: [tummy pain, belly pain, abdominal cramps, abdominal cramping] # Abdominal pain
  HP:0002069: [GTC, GTCS] # Bilateral tonic-clonic seizure
  HP:0002088: [pulmonary involvement, lung involvement] # Abnormal lung morphology
  HP:0002092: [pulmonary hypertension] # Pulmonary arterial hypertension
  HP:0002094: [SOB, breathlessness, breathless] # Dyspnea
  HP:0002098: [increased work of breathing] # Respiratory distress
  HP:0002099: [asthmatic] # Asthma
  HP:0002105: [blood tinged sputum, blood stained sputum, bloody sputum] # Hemoptysis
  HP:0002113: [lung infiltration] # Pulmonary infiltrates
  HP:0002119: [dilated lateral ventricles, ventricular enlargement of brain] # Ventriculomegaly
  HP:0002167: [speech impediment, speech disorder, speech disturbance] # Abnormal speech pattern
  HP:0002204: [pulmonary embolus, pulmonary emboli] # Pulmonary embolism
  HP:0002248: [coffee ground vomiting, coffee ground emesis, vomited blood] # Hematemesis
  HP:0002249: [tarry stools, black stools] # Melena
  HP:0002251: [Hirschsprung's disease] # Aganglionic megacolon
  HP:0002311: [lack of coordination, poor coordination] # Incoordination
  HP:0002312: [clumsy] # Clumsiness
  HP:0002317: [unsteadiness, unsteady on feet] # Unsteady gait
  HP:0002321: [dizzy, giddiness] # Vertigo
  HP:0002329: [drowsy, somnolent] # Drowsiness
  HP:0002353: [electroencephalographic abnormality, EEG changes] # EEG abnormality
  HP:0002354: [forgetful, memory difficulty] # Memory impairment
  HP:0002359: [repeated falls] # Frequent falls
  HP:0002360: [poor sleep, disturbed sleep] # Sleep disturbance
  HP:0002376: [loss of skills, loss of milestones, regression of skills, regression of milestones] # Developmental regression
  HP:0002421: [not hold head up, cannot hold head up, unable to hold head up] # Poor head control
  HP:0002460: [distal weakness] # Distal muscle weakness
  HP:0002505: [wheelchair bound, wheelchair dependent, lost the ability to walk] # Loss of ambulation
  HP:0002509: [increased appendicular tone, increased peripheral tone, increased limb tone] # Limb hypertonia
  HP:0002540: [not able to walk, never learned to walk, not walk, cannot walk, unable to walk, never walked] # Inability to walk
  HP:0002573: [bloody stools, blood in stool, bleeding per rectum, blood per rectum] # Hematochezia
  HP:0002615: [hypotensive] # Hypotension
  HP:0002625: [DVT] # Deep venous thrombosis
  HP:0002664: [malignancy] # Neoplasm
  HP:0002671: [basal cell cancer, BCC] # Basal cell carcinoma
  HP:0002716: [adenopathy, enlarged lymph nodes, lymph node enlargement, enlarged nodes] # Lymphadenopathy
  HP:0002758: [degenerative arthritis] # Osteoarthritis
  HP:0002797: [lytic lesion, osteolytic lesion] # Osteolysis
  HP:0002829: [polyarthralgia] # Arthralgia
  HP:0002870: [OSA] # Obstructive sleep apnea
  HP:0002900: [low potassium] # Hypokalemia
  HP:0002901: [low calcium] # Hypocalcemia
  HP:0002902: [low sodium] # Hyponatremia
  HP:0002910: [transaminitis, elevated LFTs, deranged liver function tests, hypertransaminasemia, deranged liver enzymes] # Elevated circulating hepatic transaminase concentration
  HP:0002923: [positive rheumatoid factor] # Rheumatoid factor positive
  HP:0003111: [electrolyte imbalance] # Abnormal circulating electrolyte concentration
  HP:0003202: [wasting of muscles, wasted muscles] # Skeletal muscle atrophy
  HP:0003271: [organomegaly] # Visceromegaly
  HP:0003326: [body aches, muscle soreness] # Myalgia
  HP:0003401: [pins and needles] # Paresthesia
  HP:0003418: [backache] # Back pain
  HP:0003429: [hypomyelination] # CNS hypomyelination
  HP:0003470: [palsy] # Paralysis
  HP:0003474: [sensory loss, loss of sensation] # Somatic sensory dysfunction
  HP:0003487: [upgoing plantars, upgoing toes, extensor plantars, positive Babinski, upgoing plantar response, extensor plantar reflex] # Babinski sign
  HP:0003493: [positive ANA, positive antinuclear antibody] # Antinuclear antibody positivity
  HP:0003701: [proximal weakness] # Proximal muscle weakness
  HP:0003774: [ESRD] # Stage 5 chronic kidney disease
  HP:0003808: [abnormal tone] # Abnormal muscle tone
  HP:0004313: [antibody deficiency] # Decreased circulating immunoglobulin concentration
  HP:0004322: [reduced stature, reduced height] # Short stature
  HP:0004325: [underweight] # Decreased body weight
  HP:0004326: [emaciated, emaciation] # Cachexia
  HP:0004372: [altered consciousness, altered sensorium, impaired consciousness, decreased level of consciousness, obtunded] # Reduced consciousness
  HP:0004383: [hypoplastic left heart] # Hypoplastic left ventricle
  HP:0004395: [malnourished, malnourishment, nutritional deficiency, undernourished] # Malnutrition
  HP:0004396: [lack of appetite, poor oral intake, reduced oral intake] # Poor appetite
  HP:0004552: [scarring alopecia] # Scarring alopecia of scalp
  HP:0004887: [mechanical ventilation, ventilator dependent] # Respiratory failure requiring assisted ventilation
  HP:0005110: [afib, AF] # Atrial fibrillation
  HP:0005264: [gallbladder disease] # Abnormality of the gallbladder
  HP:0005462: [falx calcification, calcified falx, falcine calcification] # Calcification of falx cerebri
  HP:0005764: [polyarthritis] # Polyarticular arthritis
  HP:0005978: [T2DM] # Type II diabetes mellitus
  HP:0005989: [redundant nuchal skin] # Redundant neck skin
  HP:0006610: [wide spaced nipples] # Wide intermamillary distance
  HP:0006695: [AVSD] # Atrioventricular canal defect
  HP:0007185: [unconscious, lost consciousness] # Loss of consciousness
  HP:0007495: [premature aging, premature ageing, aged appearance] # Prematurely aged appearance
  HP:0007663: [diminished vision, decreased vision] # Reduced visual acuity
  HP:0007787: [posterior subcapsular opacity, posterior subcapsular lens opacity] # Posterior subcapsular cataract
  HP:0008066: [bullous lesions, bullous eruption] # Abnormal blistering of the skin
  HP:0008282: [indirect hyperbilirubinemia] # Unconjugated hyperbilirubinemia
  HP:0008936: [low central tone, low truncal tone, low axial tone] # Axial hypotonia
  HP:0009588: [acoustic neurinoma, acoustic tumor, acoustic schwannoma, eighth nerve tumor] # Vestibular schwannoma
  HP:0009748: [fleshy earlobe] # Large earlobe
  HP:0009794: [branchial cleft, branchial arch anomaly] # Branchial anomaly
  HP:0009795: [cervical fistula] # Branchial fistula
  HP:0009909: [upturned earlobe, upturned lobule] # Uplifted earlobe
  HP:0010442: [extra digit] # Polydactyly
  HP:0010603: [jaw cyst, keratocyst, odontogenic keratocyst, jaw keratocyst] # Odontogenic keratocysts of the jaw
  HP:0010677: [bedwetting, bed wetting] # Enuresis nocturna
  HP:0010729: [cherry red spot] # Cherry red spot of the macula
  HP:0010872: [inverted T waves, negative T waves] # T-wave inversion
  HP:0010954: [hypoplastic right heart] # Hypoplastic right ventricle
  HP:0011024: [gastrointestinal anomaly, gastrointestinal malformation] # Abnormality of the gastrointestinal tract
  HP:0011105: [fluid overload, volume overload] # Hypervolemia
  HP:0011134: [subfebrile] # Low-grade fever
  HP:0011355: [skin lesion] # Localized skin lesion
  HP:0011446: [altered mental status, altered mentation, mental status change] # Abnormality of mental function
  HP:0011471: [G tube, gastrostomy] # Gastrostomy tube feeding in infancy
  HP:0011675: [irregular pulse, irregular rhythm] # Arrhythmia
  HP:0012156: [hemophagocytic lymphohistiocytosis] # Hemophagocytosis
  HP:0012251: [ST elevation] # ST segment elevation
  HP:0012378: [fatigued, exhaustion, exhausted] # Fatigue
  HP:0012418: [desaturation, hypoxic] # Hypoxemia
  HP:0012522: [spider angioma] # Spider hemangioma
  HP:0012593: [nephrotic proteinuria] # Nephrotic range proteinuria
  HP:0020110: [fracture, broken bone] # Bone fracture
  HP:0025160: [tantrums, temper tantrums] # Abnormal temper tantrums
  HP:0025179: [ground glass opacity] # Ground-glass opacification
  HP:0025401: [staring spells, staring episodes] # Staring gaze
  HP:0025406: [general weakness, lack of energy] # Asthenia
  HP:0025475: [red macule] # Erythematous macule
  HP:0025722: [cerebral infarction, brain infarct] # Cerebral infarct
  HP:0030026: [squared helix, squared off helix, squared superior helix] # Squared superior portion of helix
  HP:0030148: [murmur] # Heart murmur
  HP:0030237: [hand weakness] # Hand muscle weakness
  HP:0030350: [red papule] # Erythematous papule
  HP:0030820: [hooded eyes] # Hooded eyelid
  HP:0030828: [wheeze, wheezy] # Wheezing
  HP:0030848: [jugular venous distention, distended neck veins, raised JVP] # Elevated jugular venous pressure
  HP:0030953: [conjunctival congestion, injected conjunctiva] # Conjunctival hyperemia
  HP:0031047: [monoclonal gammopathy] # Paraproteinemia
  HP:0031179: [meningismus] # Nuchal rigidity
  HP:0031245: [cough with sputum, cough productive of sputum] # Productive cough
  HP:0031364: [bruise, bruising] # Ecchymosis
  HP:0031606: [cotton wool spots] # Retinal cotton wool spot
  HP:0031629: [poor tandem gait, difficulty with tandem gait, unable to tandem walk] # Impaired tandem gait
  HP:0031664: [systolic murmur, systolic ejection murmur, pansystolic murmur] # Systolic heart murmur
  HP:0031668: [diastolic murmur] # Diastolic heart murmur
  HP:0031936: [delayed ambulation] # Delayed ability to walk
  HP:0031972: [near syncope] # Presyncope
  HP:0032043: [pain on swallowing] # Odynophagia
  HP:0032106: [icteric sclera] # Conjunctival icterus
  HP:0033051: [executive dysfunction] # Impaired executive functioning
  HP:0033454: [tube fed, tube feeds, feeding tube] # Tube feeding
  HP:0033709: [copious sputum] # Increased sputum production
  HP:0033748: [numb] # Hypoesthesia
  HP:0033834: [feeling unwell, felt unwell, generally unwell] # Malaise
  HP:0034263: [vaginal bleeding] # Abnormal vaginal bleeding
  HP:0034269: [vaginal discharge] # Abnormal vaginal discharge
  HP:0034315: [persistent cough] # Chronic cough
  HP:0040064: [limb defect, limb malformation] # Abnormality of limbs
  HP:0040082: [happy disposition, happy personality] # Happy demeanor
  HP:0040186: [maculopapular rash, maculopapular eruption] # Maculopapular exanthema
  HP:0040189: [peeling of skin] # Scaling skin
  HP:0040288: [NG tube, nasogastric tube] # Nasogastric tube feeding
  HP:0100023: [hand flapping] # Recurrent hand flapping
  HP:0100033: [tic] # Tics
  HP:0100515: [urinary frequency, frequency of micturition] # Pollakisuria
  HP:0100518: [burning micturition, burning on urination] # Dysuria
  HP:0100543: [neurocognitive impairment] # Cognitive impairment
  HP:0100651: [T1DM] # Type I diabetes mellitus
  HP:0100699: [scar] # Scarring
  HP:0100716: [self harm] # Self-injurious behavior
  HP:0100749: [retrosternal pain, substernal pain] # Chest pain
  HP:0100755: [salivary dysfunction] # Abnormality of salivation
  HP:0100785: [sleeplessness] # Insomnia
  HP:0100806: [septic shock, urosepsis] # Sepsis
  HP:0100832: [floaters] # Vitreous floaters
  HP:0200034: [papular lesions, papular rash, papular eruption] # Papule
  HP:0200039: [pustular lesions] # Pustule
  HP:0200042: [cutaneous ulceration, leg ulcer] # Skin ulcer
  HP:0200043: [wart] # Verrucae
  HP:0410019: [epigastralgia, epigastric discomfort] # Epigastric pain

# These are never findings, and nor is anything inside them: wordings of HPO that mostly mean something else, and set phrases.
blocked: [
  collecting, ordering, arranging, cutting, jumping, hopping, bouncing, spinning, twirling, mouthing, oncology, imbalance, inactivity, inaction,
  slowness, dullness, coldness, corn, sad, trance, boil, mole, tearing, self-control, stereotyped, unresponsive, hypersensitivity, highly sensitive,
  high sensitivity, increased sensitivity, dissociation, inertia, rosette, birthmark, extraversion, introversion, hostile, aspiration biopsy,
  needle aspiration, marrow aspiration, joint aspiration, heat shock, electric shock, foot shock, shock wave, stroke volume, ST depression,
  ST segment depression, long-term depression, spreading depression, depression scale, pain scale, pain score, pain clinic, pain medication,
  anxiety scale, tumor suppressor, tumor necrosis factor, tumor marker, cancer center, cancer institute, cancer registry, cancer screening,
  seizure medication, seizure threshold, hepatitis B vaccine, hepatitis vaccine, yellow fever, cough syrup, cough reflex, falls below, falls within,
  falls into, fits with, target cell, perivascular space, oxidative stress, blood spot, small intestine, small intestinal, cystinosis, hypophosphatasia, small bowel, large intestine,
  large bowel, small cell, large cell, small joints, large joints, small vessel, large vessel, foot crease, ear fold, suck reflex, prevent falls,
  antibodies raised, raised antibody, normal protein, normal cell, normal level, normal laboratory, normal affect, increased amyloid, high amyloid,
  itch mite, eye drops, other hand, small amount, small skin, abnormal protein, renal pelvis, antibody positive, laboratory abnormality, BO, LFT, RAD, DDN, AEA, VMA, TMD, AOP, CyN, PACs, S3, S4
]

# These terms are left out where they lie inside another finding, even with nested := true.
implied: [HP:0030731, HP:0012733, HP:0012531, HP:0001945, HP:0003764] # Carcinoma, Macule, Pain, Fever, Nevus

# An abbreviation here has the meaning whose clue is nearest, and none without a clue. The text's own definition comes first.
ambiguous:
  ASD:
    HP:0001631: >- # Atrial septal defect
      atrial septal secundum primum heart cardiac cardiology cardiovascular echo echocardiogram echocardiography murmur shunt vsd pda pfo
      closed closure repair repaired valve coarctation small large
    HP:0000729: >- # Autistic behavior
      autism autistic adhd behavior behaviour behavioral behavioural social speech language developmental intellectual neurodevelopmental
      ados aba anxiety school psychiatric sensory
  AF:
    HP:0005110: atrial paroxysmal persistent chronic ecg ekg rhythm warfarin apixaban anticoagulation cardioversion ablation htn hypertension cad # Atrial fibrillation
  BPD:
    HP:0012076: personality psychiatric psychiatry dbt mood ptsd depression suicidal # Borderline personality disorder
  CP:
    HP:0100021: spastic spasticity diplegic diplegia hemiplegic quadriplegic dyskinetic gmfcs palsy baclofen # Cerebral palsy
  MI:
    HP:0001658: acute prior previous old history died cad cardiac heart coronary stent cabg troponin ecg ekg stroke htn hypertension # Myocardial infarction
  ODD:
    HP:0010865: adhd oppositional defiant conduct diagnosed diagnosis disorder # Oppositional defiant disorder
  RA:
    HP:0001370: arthritis joint joints rheumatoid rheumatology seropositive seronegative methotrexate lupus sle # Rheumatoid arthritis
