"""The steps by which `loading.py` merges a manifest into a bakeoff, without undoing what was done on the site."""
