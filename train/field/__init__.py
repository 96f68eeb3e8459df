"""Domain adaptation of a general encoder, from corpora labelled for other tasks and lists of typed names."""
