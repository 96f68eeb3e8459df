# The words that set a finding's attributes. Every value is a list of phrases, separated by commas.
# The longest phrase at a place wins, and a phrase may be in several lists. Letter case does not matter.

# --- Denial. These deny what follows, and a list if it looks like one.
denies: >-
  no, without, w/o, w/out, sans, neither, none of, nil, absence of, lack of, lacks, lacked, lacking, devoid of, no one, nobody,
  zero, rather than, instead of, as opposed to, (-), [-], [ ], ☐, □, ø
# These deny a whole list.
denies_list: >-
  denies, denied, deny, denying, negative for, neg for, -ve for, negative history of, free of, free from, unremarkable for, ruled out for,
  ruled out, rules out, ruling out, excluded, excludes, failed to show, failed to reveal, failed to demonstrate, fails to show,
  fails to reveal, noncontributory for, non-contributory for, pertinent negatives include, pertinent negatives are, clear of,
  nothing to suggest, nothing to indicate, nothing suggestive of, not concerning for, not suggestive of, not suspicious for, not suggest, without concern for,
  not support, not supportive of, doesn't support, don't support, didn't support, no support for, fail to support, fails to support, failed to support,
  failed to confirm, failed to detect, failed to identify, argue against, argues against, argued against, speaks against, inconsistent with,
  not in keeping with, not meet criteria for, not meet the criteria for, not fulfil the criteria for, not fulfill the criteria for,
  no reason to suspect, not point to, not favor, not favour
# These deny only a finding that they reach over fillers, verbs and carriers.
denies_next: >-
  not, never, nor, non, absent, negative, neg, doesn't, didn't, don't, hasn't, hadn't, haven't, isn't, wasn't, aren't, weren't, doesnt, didnt, none
# These deny what comes before.
denied_after: >-
  non-reactive, nonreactive, not reactive, undetectable, not supported, absent, negative, neg, -ve, denied, excluded, ruled out, free, lacking, not present, not seen, not noted, not observed, not found,
  not detected, not identified, not evident, not apparent, not appreciated, not elicited, not demonstrated, not reported, not documented,
  not visible, not visualized, not visualised, not heard, not palpable, not confirmed, not a feature, not features, not a problem,
  not a concern, not an issue, not been seen, not been noted, not been observed, not been reported, not been found, not been detected,
  not been documented, not been present, not be elicited, not be detected, not be found, not be demonstrated, not be seen, not be confirmed,
  not occur, not occurred, not develop, not developed, never occurred, never developed, never seen, never observed,
  never noted, never reported, never present, never been seen, never been observed, never been noted, never been reported,
  wasn't seen, wasn't present, isn't present, weren't seen, weren't present, aren't present, wasn't noted,
  not witnessed, not been witnessed, not recorded, not described, not part of, not diagnosed, not been diagnosed, never diagnosed,
  never been diagnosed, never documented, never found, never detected, not shown, not revealed, not encountered, not noticed, not manifest

# --- Doubt, and what is only feared, foreseen or looked for. The lists work like those for denial.
doubts: >-
  possible, possibly, poss, probable, probably, likely, unlikely, questionable, questionably, question of, query, suspected, suspect,
  suspects, presumed, presumably, presumptive, perhaps, maybe, equivocal, doubtful, potential, potentially, may have, may be, may represent,
  may reflect, may indicate, might have, might be, might represent, could have, could be, could represent, thought to have, thought to be,
  believed to have, unconfirmed, suggest, suggests, suggesting, suggested, suggestion of, suggestive of, hint of, consider, impression of,
  cannot rule out, can't rule out, cannot exclude, can not rule out, can not exclude, could not rule out, could not exclude, unable to rule out,
  unable to exclude, not rule out, not exclude, difficult to exclude, low suspicion for, low suspicion of, doubt
doubts_list: >-
  concern for, concerns for, concerning for, worrisome for, suspicious for, suspicious of, suspicion of, suspicion for, possibility of,
  rule out, r/o, to exclude, evaluate for, evaluated for, evaluation for, assess for, assessed for, assessment for, 
  monitor for, monitored for, monitoring for,
  watch for, watching for, observe for, surveillance for, risk of, risk for, risks of, risks include, chance of, if, whether, unless, in case of,
  in the event of, should he, should she, should they, should you, should the patient, should there be, return for, call for,
  as needed for, prn for, prn, seek care for, seek help for, seek medical attention for, seek medical care for, prevent, prevents,
  prevention of, prophylaxis for, prophylaxis against, to avoid, may develop, might develop, could develop, can develop, may cause, can cause,
  could cause, may lead to, can lead to, may include, may experience, side effects include, warned about, warned of, counseled about,
  counselled about, counseled on, counselled on, differential includes, differential diagnosis includes, differential diagnoses include, ddx includes,
  risks including, risks such as, complications include, side effects such as, side effects including, predisposes to, predisposition to, to prevent,
  precautions for, educated about, educated on, watch out for, look out for
doubts_next: unclear, uncertain, unsure
doubted_after: >-
  possible, probable, likely, unlikely, suspected, questionable, questioned, doubtful, equivocal, uncertain, unclear, unconfirmed, a possibility,
  considered, being considered, not ruled out, not excluded, not been ruled out, not been excluded, not be ruled out, not be excluded, cannot be ruled out,
  cannot be excluded, can't be ruled out, can't be excluded, not be entirely excluded, cannot be entirely excluded, to be ruled out, to be excluded,
  should be ruled out, should be excluded, must be ruled out, must be excluded, not assessed, not be assessed, not tested, not evaluated, not examined,
  may be present, might be present, may develop, may occur, can occur, might occur, could occur
# Directly after a finding, these make it a topic and not an observation.
doubted_label: >-
  prophylaxis, precautions, precaution, prevention, screening, screen, risk, surveillance, vaccine, vaccination, -like,
  panel, gene panel, genes, serology, serologies, test, tests, testing, clinic, protocol, pathway, questionnaire, education, immunization, immunisation,
  awareness, leaflet
either: versus, vs, vs.

# These name what a test looks for. The test's result, later in the clause, sets the status; without one it is uncertain.
tests: >-
  check for, checked for, checks for, test for, tests for, tested for, testing for, screen for, screens for, screened for, screening for, look for,
  looked for, looking for, search for, searched for, examination for, examined for, exam for, inspection for, inspected for, review for,
  questioning for, serology for, serologies for, pcr for, assay for, assays for, culture for, cultures for, panel for, stain for, stains for,
  staining for, markers for, markers of, titers for, titres for, swab for, asked about, questioned about
# These turn an earlier doubt into an observation.
confirmations: confirmed, confirms, confirming, proven, proved, verified, established, corroborated, borne out
# These open examples, which share the status of what they illustrate.
examples: such as, including, e.g., eg, for example, for instance, namely, in particular, in the form of, including but not limited to, but not limited to
# These announce a list after a colon: "if any of these occur:".
cataphors: these, following, below, follows
# As an instruction, these make what follows hypothetical.
advice: call, return, seek, notify, contact, phone, report, come back, come in, go to, attend, watch, look out, be alert, alert
# A negation of these rules nothing out, so the finding has no row: "no other anomalies".
exclusions: other, additional, new, extra, another
# A negation of these says that the finding ended: "no further seizures".
recurrences: further, more, recurrence, recurrences, relapse, relapses, return of, subsequent, repeat

# --- Course.
resolutions: >-
  resolved, resolves, subsided, ceased, stopped, disappeared, remitted, abated, cleared, cleared up, settled, healed, regressed completely, went away,
  gone, normalised, normalized, in remission, into remission, closed spontaneously, spontaneously closed, cured, not recur, not recurred, never recurred,
  not returned, no longer present, no longer seen, no longer evident, no longer apparent, no longer occur, no longer occurs
resolution_prefixes: >-
  resolved, resolution of, disappearance of, cessation of, remission of, recovered from, recovery from, cured of, outgrew, outgrown, grew out of, no longer
# With one of these, an age in the clause is the age at onset.
onsets: >-
  began, begin, begins, beginning, begun, started, starts, starting, onset, developed, develops, developing, appeared, emerged, arose, commenced,
  first, noted, noticed, manifested, became, occurred

# --- Values. The list ATTRIBUTE_VALUE gives the attribute that value, and ATTRIBUTE_ gives it none.
severity_borderline: borderline
severity_mild: mild, mildly, slight, slightly, subtle, subtly, minimal, minimally
severity_moderate: moderate, moderately, mild to moderate, mild-to-moderate, mild-moderate
severity_severe: severe, severely, marked, markedly, moderate to severe, moderate-to-severe, moderate-severe, moderately severe
severity_profound: profound, profoundly, severe to profound, severe-to-profound
laterality_left: left, l, lt, left sided, left-sided
laterality_right: right, r, rt, right sided, right-sided
laterality_unilateral: unilateral, unilaterally, one-sided, one side, one eye, one ear, one hand, one foot, one kidney, one leg, one arm
laterality_bilateral: >-
  bilateral, bilaterally, b/l, bilat, left and right, right and left, left or right, right or left, left more than right, right more than left,
  left greater than right, right greater than left, l>r, r>l, both sides, both eyes, both ears, both hands, both feet, both arms, both legs, both kidneys,
  both lungs, both knees, both hips, both ankles, both wrists, both elbows, both shoulders, both thumbs, both eyelids, both breasts, both testes,
  both upper, both lower, either side, either eye, either ear, either hand, either foot
laterality_: >-
  left ventricle, left ventricular, left atrium, left atrial, left heart, left bundle, left axis, left shift, left to right, left-to-right,
  right ventricle, right ventricular, right atrium, right atrial, right heart, right bundle, right axis, right to left, right-to-left, right after
relative_mother: mother, mothers, mom, mum, moc
relative_father: father, fathers, dad, foc, fob
relative_parent: parent, parents
relative_brother: brother, brothers
relative_sister: sister, sisters
relative_sibling: sibling, siblings, sib, sibs
relative_twin_brother: twin brother
relative_twin_sister: twin sister
relative_twin: co-twin, his twin, her twin
relative_son: son, sons
relative_daughter: daughter, daughters
relative_child: his children, her children
relative_aunt: aunt, aunts
relative_uncle: uncle, uncles
relative_cousin: cousin, cousins
relative_niece: niece, nieces
relative_nephew: nephew, nephews
relative_grandmother: grandmother, grandmothers, grandma
relative_grandfather: grandfather, grandfathers, grandpa
relative_grandparent: grandparent, grandparents
relative_grandson: grandson
relative_granddaughter: granddaughter
relative_grandchild: grandchild, grandchildren
relative_maternal_grandmother: mgm
relative_maternal_grandfather: mgf
relative_paternal_grandmother: pgm
relative_paternal_grandfather: pgf
relative_wife: wife
relative_husband: husband
relative_partner: spouse, partner
relative_stepmother: stepmother
relative_stepfather: stepfather

# Phrases that hold a cue and are none.
idioms: >-
  gram negative, gram-negative, false negative, negative myoclonus, mother of two, mother of three, father of two, father of three, sister chromatid, sister chromatids,
  daughter cell, daughter cells, parent compound, gene family, protein family, family of proteins, family medicine, family physician, family doctor,
  family planning, as a child, as an infant, as a baby, as possible, if possible, if needed, if necessary, if any, more likely, less likely,
  not otherwise specified, action potential, evoked potential, old mother, old father, old grandmother, old grandfather, no-no
# A cue's reach ends at these.
ends: >-
  ;, which, who, whom, whose, when, where, because, since, so, therefore, thus, hence, then, until, before, after, due to, secondary to, owing to, caused by,
  as a cause of, as the cause of, to explain, to account for, resulting in, leading to, causing, only, just, plus, positive for, significant for,
  notable for, remarkable for, complains of, complained of, complaining of, endorses, endorsed, admits, admits to, presents with, presented with,
  presenting with, continues to, continued to, now, still, not only, not just, no doubt, without doubt, without a doubt, no change, no changes,
  no significant change, no interval change, without change, no increase, no improvement, without improvement, no worsening, no progression,
  with or without, with and without, with/without, whether or not, (+), [+], [x], ☑, ☒, ✓, ✔, +, in the setting of, given
contrasts: >-
  but, however, although, though, yet, whereas, while, except, except for, apart from, aside from, other than, besides, beyond, despite, in spite of,
  nevertheless, nonetheless, with the exception of, save for

# --- Answers on a form.
answers_no: >-
  no, n, none, nil, never, denied, denies, absent, negative, neg, -ve, false, 0, (-), not present, not seen, not noted, not observed, not reported,
  not detected, ruled out, excluded, nkda, nka, nkfa, no known drug allergies, no known allergies, none known, normal, unremarkable
answers_yes: yes, y, present, positive, pos, +ve, true, (+), +
answers_unsure: >-
  unknown, unsure, uncertain, unclear, possible, possibly, probable, suspected, maybe, equivocal, questionable, not assessed, not tested,
  not examined, not evaluated, not known, not sure, n/a, yes/no, y/n, pending

# --- Grammar. A cue passes through a carrier to what it is about: "no evidence of", "did not show".
carriers: >-
  evidence, sign, signs, symptom, symptoms, history, hx, h/o, episode, episodes, feature, features, finding, findings, indication, indications,
  complaint, complaints, c/o, report, reports, reported, diagnosis, diagnosed, case, cases, stigmata, presence, occurrence, recurrence, development, onset,
  activity, event, events, concern, concerns, issue, issues, problem, problems, documentation, mention, record, degree, form, type, kind, areas, area,
  manifestations, instances, bouts, attacks, appearance, element, component, suggestive, indicative, consistent, compatible, typical, associated,
  accompanied, complicated, affected, suffer, suffers, suffered, suffering, complain, complains, complained, show, shows, showed, shown, reveal, reveals,
  revealed, demonstrate, demonstrates, demonstrated, exhibit, exhibits, exhibited, display, displays, displayed, develop, develops, developed,
  experience, experiences, experienced, experiencing, having, notice, noticed, note, noted, observe, observed, see, seen, find, found, detect, detected,
  identify, identified, appreciate, appreciated, elicit, elicited, endorse, present, appear, appears, seem, seems, look, looks, feel, felt, thought,
  known, witnessed, documented, recorded, manifest, manifested, indicate, to have, to be, to date, so far, personal, workup, work-up, testing, screening,
  investigations, patients, subjects, individuals, children, members, them, those, else, there, that, you, family history, anyone,
  give, gives, gave, believe, think, describe, recall, volunteer, confirm, disclose, disclosed
fillers: >-
  a, an, the, any, other, further, new, recent, prior, previous, past, current, obvious, apparent, overt, clear, definite, gross, frank, significant,
  appreciable, visible, palpable, clinical, clinically, additional, ever, also, currently, previously, recently, initially, otherwise, particularly,
  really, truly, obviously, overtly, clearly, notably, specifically, consistently, entirely, completely, definitely, subsequently, later, again,
  very, too, overly, especially, both, all, some, one, two, three, much, most, been, be, being, today, strongly, highly, can, could, will, would,
  more, subsequent
verbs: >-
  is, was, has, had, does, did, appears, appeared, seems, seemed, shows, showed, reveals, revealed, demonstrates, demonstrated, exhibits, exhibited,
  displays, displayed, develops, developed, experiences, experienced, reports, presents, presented, remains, remained, became, becomes, began, started,
  persists, persisted, continues, continued, improved, worsened, resolved, occurs, occurred, suffers, suffered, takes, underwent, received, required,
  died, confirmed, includes, included,
  presented with, presents with
plural_verbs: are, were, have, do, remain, persist, occur, continue
prepositions: of, in, on, at, to, for, from, with, by, during, about, over, into, under, per, regarding, as, throughout, within, upon
and: and, &, as well as
or: or, nor, and/or
# An item of a list that starts or ends with one of these was observed, whatever was denied before it.
affirms: >-
  a, an, his, her, mild, mildly, slight, slightly, moderate, moderately, severe, marked, markedly, subtle, minimal, very, somewhat, some, bilateral,
  bilaterally, unilateral, left, right, one, two, several, multiple, occasional, intermittent, persistent, ongoing, stable, present, positive, noted, with,
  normal, good, worsening, profound, longstanding, unchanged
# So was the second of two, if it starts with one of these: "no cleft, high palate".
describes: >-
  small, large, long, short, broad, wide, narrow, thin, thick, flat, high, low, deep, prominent, pointed, tapered, cupped, simple, smooth, full, sparse,
  upturned, downturned, bulbous, depressed, single, widely, posteriorly, upslanting, downslanting, hypoplastic, brisk, poor
normal: normal, normally, unremarkable, intact, wnl, within normal limits
# A term with one of these in a wording can be written with a negative: "no words" for absent speech.
deficits: >-
  absent, absence, lack, lacking, lack of, absence of, no, not, non, without, inability, unable, loss, missing, failure, poor, reduced, decreased, delayed, impaired, aplasia, agenesis

# --- People.
relatives: >-
  mother, mothers, mom, mum, father, fathers, dad, parent, parents, aunt, aunts, uncle, uncles, grandmother, grandfather, grandparent, grandparents,
  grandma, grandpa, grandmothers, grandfathers, niece, nieces, nephew, nephews, grandson, granddaughter, grandchild, grandchildren, relative with, relatives,
  a relative, one relative, degree relative, close relative, family member, family members, wife, husband, spouse, partner, stepmother, stepfather, friend,
  classmate, classmates, roommate, neighbor, neighbour, coworker, colleague, caregiver, carer, guardian, teacher, donor, sick contacts, sick contact,
  previous child, another child, other child, other children, previous pregnancy, prior pregnancy, earlier pregnancy,
  mgm, mgf, pgm, pgf, moc, foc, fob, maternal side, paternal side, maternal history, paternal history, family history, family hx, fam hx, fhx, f/h,
  fh of, familial history, family medical history
# In a report's opening, "We describe two brothers", these are the patients.
peers: brother, brothers, sister, sisters, sibling, siblings, sib, sibs, cousin, cousins, twin brother, twin sister, co-twin, his twin, her twin
# After an informant, "Mother says her son", these are the patient.
offspring: son, sons, daughter, daughters, his children, her children
family: >-
  the family, his family, her family, their family, in family,
  's family, extended family
lineage: maternal, paternal, parental
# After a relative, these make an informant of them.
informs: >-
  report, reports, reported, reporting, state, states, stated, say, says, said, note, notes, noted, notice, notices, noticed, observe, observes,
  observed, describe, describes, described, deny, denies, denied, recall, recalls, recalled, mention, mentions, mentioned, think, thinks, thought,
  feel, feels, felt, believe, believes, believed, concerned, concern, concerns, concern for, concerns for, worried, worries, worry, brought, brings, bring, called, calls,
  phoned, endorse, endorses, endorsed, complain, complains, complains of, witnessed, saw, sees, seen, found, suspects, suspected, suspect, asks, asked,
  wonders, tells, told, explains, confirms, indicates, sought, counseled, counselled, counseled about, counselled about, counseled on, counselled on,
  advised, informed, warned, warned about, instructed, aware, unaware, at bedside, at the bedside, filmed, recorded, remembers, relates,
  explain, explained, narrated, related, recounted, recounts, remembered, added, adds, claims, claimed, indicated, remarked, commented, volunteered,
  realised, realized, tell, gives a history, gave a history
# Before a relative, these make a companion or source of them.
accompanies: >-
  per, according to, by, with, told, asked, advised, informed, counseled, counselled, instructed, reassured,
  presented with, presents with, accompanied by
compares: like, unlike, than, similar to, as in, as with, as did, as does, compared to, compared with, in contrast to, resembling, resembles, inherited from, shared with
# Before a relative, these give them the findings already named.
locates: in, among, on, affects, affected, affecting
introduces: we report, we describe, we present, we studied, report on, report of, reports on, we examined, here we, we identified, authors report, authors describe
patient: >-
  patient, pt, proband, proposita, propositus, index case, child, baby, infant, newborn, neonate, toddler, boy, girl, man, woman, old male, old female,
  on exam, on examination, examination, exam, personal history, personal,
  male patient, female patient, lady, gentleman, adolescent, teenager
# After a relative, these make them the topic, so that the next "he" or "she" is that relative.
illness: died, dies, deceased, passed away, death, dead, affected, unwell, ill, sick, similar, similarly, diagnosed, stillborn
pronouns: he, she, they
possessives: his, her, their
reflexives: herself, himself, themselves, her own, his own, their own, having had, a personal history
male: >-
  he, his, boy, man, old male, father, dad, uncle, grandfather, grandpa, nephew, grandson, husband, stepfather, brother, twin brother, son, mgf, pgf, foc, fob,
  gentleman, male patient
female: >-
  she, her, girl, woman, old female, mother, mom, mum, aunt, grandmother, grandma, niece, granddaughter, wife, stepmother, sister, twin sister, daughter, mgm, pgm, moc,
  lady, female patient

# --- Headings.
family_sections: >-
  family history, family hx, fam hx, famhx, fhx, fh, f/h, fmh, family medical history, familial history, pedigree, family, family and social history,
  family/social history, maternal history, paternal history
denied_sections: pertinent negatives, negatives, negative findings, absent findings, absent features, excluded features, not present, not observed, absent, negative
doubted_sections: differential, differential diagnosis, differential diagnoses, differentials, ddx, return precautions, warning signs, possible side effects, risks
other_sections: >-
  history of present illness, hpi, chief complaint, past medical history, pmh, pmhx, medical history, birth history, developmental history, development,
  social history, review of systems, ros, physical exam, physical examination, exam, examination, assessment, impression, plan, assessment and plan,
  medications, allergies, labs, imaging, results, investigations, diagnosis, diagnoses, discharge diagnoses, hospital course, summary, problem list,
  vitals, vital signs, findings, discussion, conclusion, conclusions, recommendations, follow-up, patient, proband, case report,
  allergy, drug allergies, medication allergies, known allergies, immunizations, surgical history, past surgical history, habits, current medications
