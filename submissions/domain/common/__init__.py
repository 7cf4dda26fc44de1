"""Languages, time zones and full disks: what every other package may need."""
