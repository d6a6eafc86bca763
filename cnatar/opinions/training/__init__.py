"""Training RecurSum on raw reviews. Start at `trainer.Trainer`."""
