"""The scoring library and its command, beside the reference tools."""
