"""On PYTHONPATH, this makes every Python process spawn its children, as it would on macOS.

billiard chooses by the platform when it is imported, whatever `multiprocessing` does. granian always spawns.
"""

import multiprocessing

from billiard import context

context._default_context._default_context = context._concrete_contexts["spawn"]
multiprocessing.set_start_method("spawn")
