"""From evidence to verdicts, and from verdicts to the status of each claim."""
