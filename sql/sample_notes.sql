-- A few invented clinical notes, as `doc_id, text, kind`. They describe no real person.
-- Section: Samples
-- Example: SELECT doc_id, kind, text FROM sample_notes() LIMIT 2
CREATE TEMP MACRO sample_notes() AS TABLE
SELECT doc_id, array_to_string(lines, chr(10)) AS text, kind
FROM (VALUES
    ('n1', 'exam', ['EYES: Upslanting palpebral fissures. No ptosis.', 'EARS: Small and posteriorly rotated.', 'MOUTH: High palate. Normal teeth.']),
    ('n2', 'exam', ['HEAD: Microcephaly with a sloping forehead.', 'HANDS FEET: Broad thumbs and halluces. No syndactyly.', 'NEURO: Axial hypotonia.']),
    ('n3', 'clinic letter', [
        'I saw this 6-year-old girl for global developmental delay and short stature. Her mother reports frequent falls and possible absence seizures. She has no hearing loss or visual impairment.',
        'On examination she had hypertelorism, a long philtrum and gait ataxia.',
        'Family history: a maternal uncle has epilepsy.']),
    ('n4', 'discharge summary', [
        'Hospital course: This 3-month-old boy was admitted with failure to thrive and vomiting. Echocardiography showed a ventricular septal defect (VSD) but no cardiomegaly. The VSD will be followed in clinic.',
        'Review of systems: negative for fever, cough and diarrhea.',
        'Examination: hypotonia, micrognathia and a cleft palate.']),
    ('n5', 'case report', [
        'We describe a 14-year-old boy with progressive muscle weakness, scoliosis and elevated creatine kinase. He had seizures in infancy. Dilated cardiomyopathy was ruled out. His father has cataracts.']),
    ('n6', 'intake form', ['Seizures: yes', 'Hearing loss: no', 'Scoliosis: unknown', 'Constipation: yes'])
) AS sample(doc_id, kind, lines);
