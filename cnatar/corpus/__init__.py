"""Many documents: finding them, ranking them in this process or in others, and resuming a run."""
