"""What stands between the network and Django, so that waiting for a slow visitor takes no thread."""
