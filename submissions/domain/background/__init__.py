"""How work reaches a worker, and what happens when the worker dies."""
