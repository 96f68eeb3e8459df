# How a laboratory result, a vital sign or a growth measurement becomes a finding. Ids that the ontology lacks are ignored.

# The limits below are this project's. Each lies at or beyond the reference range that these sources give, to allow for laboratories'
# differences. The any_age limits add a model-written margin for children; the sources give laboratory ranges for adults only.
sources:
  - "Medical Council of Canada, Clinical Laboratory Tests: Normal Values (apps.mcc.ca/Objectives_Online)"
  - "MSD Manual, Blood Tests (msdmanuals.com/en-nz/home/multimedia/table/blood-tests)"
  - "Laboratory Reference Ranges in Healthy Adults (medicine-21.com/physicians/2024/05/12/laboratory-reference-ranges-in-healthy-adults)"
  - "Vital Signs Reference, by age group (emt-calculators.pages.dev/vital-signs-reference)"
  - "The Human Phenotype Ontology, for the limits of growth"

# A term below one of these is a result if it is named like "Elevated circulating copper concentration". Its analyte is read in words
# ("copper was raised"), and with a flag or a stated range. Metabolism, blood, endocrine system, immune system, urine, CSF.
roots: [HP:0001939, HP:0001871, HP:0000818, HP:0002715, HP:0003110, HP:0002921]

# Lower-case words, separated by spaces.
words:
  low: low decreased reduced diminished depressed suppressed undetectable deficient subnormal lowered decrease reduction depleted ↓
  high: high elevated raised increased elevation elevations increase rise excess prolonged ↑
  normal: normal unremarkable wnl negative stable unchanged
  quantities: >-
    level levels concentration concentrations count counts activity activities value values titer titers titre titres content reading readings
    number numbers total fasting random absolute corrected basal baseline morning peak excretion
  # These may stand between an analyte and its result.
  links: >-
    was were is are be been being has had have of at in the to found noted measured remained remains remain became came back returned also still again
    both all very quite somewhat only just about around approximately within as showed revealed reached rose fell dropped peaked peaking rising
    which his her on admission presentation arrival recorded
  # These may follow an analyte or a direction, and are no part of its phrase.
  boundaries: >-
    and or but with without for from by after before during despite due that while whereas than since until up suggesting indicating consistent a an
    suggests suggest indicates indicate which who when if since secondary together along of
  negations: not never no neither
  blood: blood serum plasma circulating venous arterial peripheral
  urine: urine urinary urinalysis
  csf: csf cerebrospinal puncture
  # A result in one of these has no row.
  other_specimens: >-
    fluid pleural ascitic peritoneal pericardial synovial amniotic sweat stool fecal faecal salivary saliva tissue muscle hepatic brain marrow
    erythrocyte fibroblast fibroblasts intracellular dietary diet intake dose infusion aspirate lavage maternal cord medium culture

# names: separated by commas. A short one with capitals does not match in lower case.
# low, high: the terms; birth_low and birth_high replace them at birth.
# growth: read from an SD score beyond 2 or a centile beyond the 3rd or 97th, and from nothing else. vital: it has no specimen.
# units: the factor from each unit to that of the limits. Units are in lower case, with u for micro and 109 for 10^9. "" is no unit.
# any_age, adult: a value beyond these is a finding. The adult limits apply only if the text gives an adult's age.
analytes:
  - {names: "OFC, HC, head circumference, occipitofrontal circumference, occipital frontal circumference, cranial circumference, head size", growth: true, low: HP:0000252, high: HP:0000256}
  - {names: "height, Ht, stature, length, body length", growth: true, low: HP:0004322, high: HP:0000098, birth_low: HP:0003561, birth_high: HP:0003517}
  - {names: "weight, Wt, body weight, birthweight", growth: true, low: HP:0004325, high: HP:0004324, birth_low: HP:0001518, birth_high: HP:0001520}
  - {names: "BMI, body mass index", vital: true, low: HP:0045082, high: HP:0001513, units: {kg/m2: 1, "": 1}, any_age: {high: 30}, adult: {low: 17}}
  - {names: "temperature, temp, Tmax, body temperature", vital: true, low: HP:0002045, high: HP:0001945, units: {c: 1, oc: 1, f: 1, "": 1}, any_age: {low: 35, high: 37.99}}
  - {names: "heart rate, HR, pulse, pulse rate", vital: true, low: HP:0001662, high: HP:0001649, units: {/min: 1, "": 1}, any_age: {low: 45, high: 190}, adult: {low: 50, high: 105}}
  - {names: "respiratory rate, RR, respiration rate, respirations", vital: true, low: HP:0046507, high: HP:0002789, units: {/min: 1, "": 1}, any_age: {high: 65}, adult: {high: 23}}
  - names: blood pressure, BP
    vital: true
    low: HP:0002615
    high: HP:0000822
    units: {mmhg: 1, "": 1}
    any_age: {high: 149}
    adult: {low: 90, high: 140}
    adult_diastolic: {high: 90}
  - {names: "oxygen saturation, O2 saturation, O2 sat, SpO2, SaO2", vital: true, low: HP:0012418, units: {"%": 1}, any_age: {low: 85}, adult: {low: 90}}
  - {names: "ejection fraction, LVEF, left ventricular ejection fraction", vital: true, low: HP:0012664, units: {"%": 1}, any_age: {low: 45}}
  - {names: "sodium, Na", low: HP:0002902, high: HP:0003228, units: {mmol/l: 1, meq/l: 1, "": 1}, any_age: {low: 133, high: 148}}
  - {names: "potassium, K", low: HP:0002900, high: HP:0002153, units: {mmol/l: 1, meq/l: 1, "": 1}, any_age: {low: 3.3, high: 6.2}, adult: {high: 5.4}}
  - {names: "chloride, Cl", low: HP:0003113, high: HP:0011423, units: {mmol/l: 1, meq/l: 1}, any_age: {low: 92, high: 114}}
  - {names: "bicarbonate, HCO3", low: HP:0032066, units: {mmol/l: 1, meq/l: 1}, any_age: {low: 16}, adult: {low: 18}}
  - {names: "calcium, Ca", low: HP:0002901, high: HP:0003072, units: {mg/dl: 1, mmol/l: 4.008}, any_age: {low: 7, high: 11.5}, adult: {low: 8.2, high: 10.8}}
  - {names: "ionized calcium, ionised calcium, ionic calcium", low: HP:0002901, high: HP:0003072, units: {mmol/l: 1, mg/dl: 0.2495}, any_age: {low: 1, high: 1.5}}
  - {names: "magnesium, Mg", low: HP:0002917, high: HP:0002918, units: {mg/dl: 1, mmol/l: 2.43}, any_age: {low: 1.4, high: 3}}
  - {names: "phosphate, phosphorus, PO4", low: HP:0002148, high: HP:0002905, units: {mg/dl: 1, mmol/l: 3.097}, any_age: {low: 2.2, high: 10}, adult: {high: 5}}
  - {names: "glucose, blood sugar, glycemia", low: HP:0001943, high: HP:0003074, units: {mg/dl: 1, mmol/l: 18.02}, any_age: {low: 45, high: 200}, adult: {low: 60}}
  - {names: "HbA1c, A1c, hemoglobin A1c, glycated hemoglobin, glycosylated hemoglobin", high: HP:0040217, units: {"%": 1}, any_age: {high: 6.4}}
  - {names: "lactate, lactic acid", high: HP:0002151, units: {mmol/l: 1, mg/dl: 0.111}, any_age: {high: 3.5}, adult: {high: 2.5}}
  - {names: "ammonia, NH3", high: HP:0001987, units: {umol/l: 1, ug/dl: 0.587}, any_age: {high: 150}, adult: {high: 60}}
  - {names: "creatinine, Cr, creat", high: HP:0003259, low: HP:0012101, units: {mg/dl: 1, umol/l: 0.01131}, any_age: {high: 1.45}}
  - {names: "BUN, urea nitrogen, blood urea nitrogen", high: HP:0003138, units: {mg/dl: 1, mmol/l: 2.8}, any_age: {high: 28}}
  - {names: urea, high: HP:0003138, units: {mg/dl: 1, mmol/l: 6.006}, any_age: {high: 60}}
  - {names: "uric acid, urate", low: HP:0003537, high: HP:0002149, units: {mg/dl: 1, umol/l: 0.01681}, any_age: {high: 8.5}}
  - {names: "CK, CPK, creatine kinase, creatine phosphokinase, creatinine kinase", high: HP:0003236, units: {u/l: 1}, any_age: {high: 1000}, adult: {high: 400}}
  - {names: "ALT, SGPT, alanine aminotransferase, alanine transaminase", high: HP:0031964, units: {u/l: 1}, any_age: {high: 80}}
  - {names: "AST, SGOT, aspartate aminotransferase, aspartate transaminase", high: HP:0031956, units: {u/l: 1}, any_age: {high: 140}, adult: {high: 60}}
  - {names: "transaminases, aminotransferases, liver enzymes, hepatic enzymes, liver transaminases, liver function tests, LFTs", high: HP:0002910}
  - {names: "ALP, alkaline phosphatase, alk phos", low: HP:0003282, high: HP:0003155, units: {u/l: 1}, adult: {high: 200}}
  - {names: "GGT, gamma-glutamyl transferase, gamma-glutamyltransferase, gamma-glutamyl transpeptidase, gamma GT", high: HP:0030948, units: {u/l: 1}, adult: {high: 90}}
  - {names: "LDH, lactate dehydrogenase, lactic dehydrogenase", high: HP:0025435, units: {u/l: 1}, adult: {high: 500}}
  - {names: bilirubin, high: HP:0002904, units: {mg/dl: 1, umol/l: 0.05847}, any_age: {high: 18}, adult: {high: 1.8}}
  - {names: "direct bilirubin, conjugated bilirubin", high: HP:0002908, units: {mg/dl: 1, umol/l: 0.05847}, any_age: {high: 1}}
  - {names: "indirect bilirubin, unconjugated bilirubin", high: HP:0008282, units: {mg/dl: 1, umol/l: 0.05847}, any_age: {high: 18}, adult: {high: 1.8}}
  - {names: albumin, low: HP:0003073, high: HP:0012117, units: {g/dl: 1, g/l: 0.1}, any_age: {low: 2.5}, adult: {low: 3.2}}
  - {names: "total protein, serum protein", low: HP:0003075, high: HP:0002152}
  - {names: amylase, high: HP:0410288, units: {u/l: 1}, any_age: {high: 240}}
  - {names: lipase, high: HP:0032932, units: {u/l: 1}, any_age: {high: 400}}
  - {names: "CRP, C-reactive protein", high: HP:0011227, units: {mg/l: 1, mg/dl: 10}, any_age: {high: 12}}
  - {names: "ESR, erythrocyte sedimentation rate, sedimentation rate", high: HP:0003565, units: {mm/h: 1, mm: 1}, any_age: {high: 35}}
  - {names: ferritin, low: HP:0012343, high: HP:0003281, units: {ng/ml: 1, ug/l: 1}, any_age: {low: 7, high: 1000}, adult: {high: 500}}
  - {names: cholesterol, low: HP:0003146, high: HP:0003124, units: {mg/dl: 1, mmol/l: 38.67}, any_age: {high: 240}}
  - {names: "LDL, LDL cholesterol, LDL-C", low: HP:0003563, high: HP:0003141}
  - {names: "HDL, HDL cholesterol, HDL-C", low: HP:0003233, high: HP:0012184}
  - {names: triglycerides, low: HP:0012153, high: HP:0002155, units: {mg/dl: 1, mmol/l: 88.57}, any_age: {high: 250}}
  - {names: "hemoglobin, Hb, Hgb", low: HP:0001903, high: HP:0001900, units: {g/dl: 1, g/l: 0.1, g%: 1}, any_age: {low: 9.5}, adult: {low: 11.5}}
  - {names: "hematocrit, Hct", low: HP:0031851, high: HP:0001899}
  - {names: "MCV, mean corpuscular volume", low: HP:0025066, high: HP:0005518, units: {fl: 1}, adult: {low: 76, high: 104}}
  - {names: "MCH, MCHC, mean corpuscular hemoglobin"}
  - names: platelets, Plt, thrombocytes
    low: HP:0001873
    high: HP:0001894
    units: &cells {109/l: 1, 103/ul: 1, 103/mm3: 1, k/ul: 1, k/mm3: 1, 104/ul: 10, /ul: 0.001, /mm3: 0.001}
    any_age: {low: 130, high: 650}
    adult: {high: 480}
  - names: WBC, WCC, white blood cells, white cells, white blood count, white count, leukocytes, leucocytes
    low: HP:0001882
    high: HP:0001974
    units: *cells
    any_age: {low: 3.5, high: 30}
    adult: {high: 11.5}
  - {names: "neutrophils, ANC", low: HP:0001875, high: HP:0011897, units: *cells, any_age: {low: 1}, adult: {low: 1.5, high: 9}}
  - {names: lymphocytes, low: HP:0001888, high: HP:0100827, units: *cells, any_age: {low: 0.8}, adult: {high: 5}}
  - {names: eosinophils, low: HP:0031891, high: HP:0001880, units: *cells, any_age: {high: 1.5}, adult: {high: 0.7}}
  - {names: reticulocytes, low: HP:0001896, high: HP:0001923}
  - {names: "INR, prothrombin time", high: HP:0008151}
  - {names: "PTT, aPTT, partial thromboplastin time", high: HP:0003645}
  - {names: fibrinogen, low: HP:0011900, high: HP:0011899}
  - {names: D-dimer, high: HP:0033106}
  - {names: "troponin I, cTnI", high: HP:0410173}
  - {names: "troponin T, cTnT", high: HP:0410174}
  - {names: "TSH, thyrotropin, thyroid-stimulating hormone", low: HP:0031098, high: HP:0002925}
  - {names: "T4, thyroxine", low: HP:0031507, high: HP:0031506}
  - {names: "FT4, free T4, free thyroxine", low: HP:0033078, high: HP:0033077}
  - {names: "PTH, parathyroid hormone, parathormone", low: HP:0031817, high: HP:0003165}
  - {names: "ACTH, adrenocorticotropic hormone, corticotropin", low: HP:0002920, high: HP:0003154}
  - {names: "vitamin D, 25-hydroxyvitamin D", low: HP:0100512}
  - {names: "vitamin B12, B12, cobalamin", low: HP:0100502}
  - {names: "AFP, alpha-fetoprotein", high: HP:0006254}
  - {names: "PaCO2, pCO2", low: HP:0012417, high: HP:0012416}
  - {names: "GFR, eGFR, glomerular filtration rate, creatinine clearance", low: HP:0012213}
  - {names: protein, specimen: csf, high: HP:0002922, low: HP:0025457}
  - {names: glucose, specimen: csf, low: HP:0011972, high: HP:0031885}
  - {names: "WBC, white blood cells, white cells, leukocytes, cell count", specimen: csf, high: HP:0012229}
  - {names: protein, specimen: urine, high: HP:0000093}
  - {names: calcium, specimen: urine, low: HP:0003127, high: HP:0002150}
