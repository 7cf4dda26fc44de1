"""The parts of a manifest that a bundle leads to. Each adds a note for what it cannot carry over."""
