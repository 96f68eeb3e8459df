"""Training data: recipes, annotated documents, unlabelled abstracts, and scoring against them."""
