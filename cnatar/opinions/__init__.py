"""Summaries of many reviews of one thing. Start at `cnatar.opinions.summarizer.Summarizer`."""
