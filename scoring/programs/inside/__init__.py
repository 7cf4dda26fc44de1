"""What runs beside a scorer, inside the sandbox. It imports only the standard library."""
