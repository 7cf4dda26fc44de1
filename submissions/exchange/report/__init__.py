"""What an overview paper needs, as LaTeX, Markdown and CSV."""
