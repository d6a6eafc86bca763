"""Which sentences may be printed, and which of them are."""
