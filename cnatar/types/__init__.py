"""The values that pass between readers, stages and writers."""
