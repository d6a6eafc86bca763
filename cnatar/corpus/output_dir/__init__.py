"""`--output-dir`: a file for each input, and resuming."""
