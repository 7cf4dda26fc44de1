"""The site on other systems, and beside services that want TLS or are frozen."""
