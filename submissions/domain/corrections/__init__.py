"""New truth or options for a corpus: proposed, previewed, rescored and applied."""
