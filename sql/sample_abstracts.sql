-- A few invented abstracts on the gut and the brain, as `doc_id, text, title, year`. They report no real study.
-- Section: Samples
-- Example: SELECT doc_id, year, title FROM sample_abstracts() LIMIT 2
CREATE TEMP MACRO sample_abstracts() AS TABLE
SELECT doc_id, title || chr(10) || abstract AS text, title, year
FROM (VALUES
    ('a1', 2021, 'Bifidobacterium breve eases depression in stressed mice.',
     'Chronic stress alters the gut microbiota of mice and provokes depression. We gave Bifidobacterium breve to 24 mice for six weeks. B. breve reduced depression and raised serotonin in the hippocampus. Fluoxetine had a similar effect on depression, but did not restore the gut microbiota.'),
    ('a2', 2022, 'The gut microbiome of patients with Parkinson''s disease.',
     'Parkinson''s disease (PD) is a neurodegenerative disorder that often begins with constipation. We profiled the gut microbiome of 86 patients and 70 healthy controls by 16S rRNA gene sequencing. Desulfovibrio was enriched in patients with PD, whereas Roseburia was depleted. Prevotella was not associated with PD. Butyrate was lower in the colon of patients.'),
    ('a3', 2022, 'Inulin, butyrate and anxiety in adolescent rats.',
     'Prebiotics may relieve anxiety through the gut microbiota. Rats received inulin or a high-fat diet for eight weeks. Inulin increased Bifidobacterium and butyrate, and lowered anxiety. The high-fat diet promoted neuroinflammation in the amygdala.'),
    ('a4', 2023, 'Oral bacteria and cognitive decline in older adults.',
     'Alzheimer''s disease (AD) is the commonest form of dementia. In 212 older adults, the oral microbiome was linked to cognitive decline. Porphyromonas gingivalis was more abundant in patients with AD, and linear regression tied it to interleukin-6. Lipopolysaccharide may drive neuroinflammation in the brain.'),
    ('a5', 2024, 'Lactobacillus plantarum in major depressive disorder: a randomised trial.',
     'Major depressive disorder (MDD) is a common psychiatric disorder. Sixty patients with MDD took Lactobacillus plantarum or a placebo beside escitalopram. L. plantarum improved depression and insomnia. Shotgun metagenomic sequencing of the gut microbiome showed more Faecalibacterium and less Eggerthella after treatment.'),
    ('a6', 2024, 'Desulfovibrio worsens motor deficits in a mouse model of Parkinson''s disease.',
     'Gut dysbiosis is common in Parkinson''s disease. Mice colonised with Desulfovibrio developed motor deficits and intestinal inflammation. Hydrogen sulfide accumulated in the colon. Rifaximin depleted Desulfovibrio and relieved the motor deficits.')
) AS sample(doc_id, year, title, abstract);
