"""The model behind disc_spans: a word-pair grid on one encoder pass."""
