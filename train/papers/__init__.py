"""The systems of the GutBrainIE and DiscHPO papers: a module for each method, and a recipe for each model."""
