"""cnatar as a step of other frameworks. Each module needs its own extra."""
