"""The linker behind hpo_normalize: a bi-encoder, linear rankers and a cross-encoder."""
