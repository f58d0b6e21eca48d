"""PsychoStalker, a horror chase."""
