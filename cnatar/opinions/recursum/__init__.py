"""RecurSum (Isonuma et al. 2021): a tree of topics over sentence codes, and a decoder from codes to sentences."""
