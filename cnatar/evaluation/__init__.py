"""Score rankings against reference summaries and judges."""
