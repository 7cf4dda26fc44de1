"""Times Bakeoff beside the tools that people use today. Run it with `make bench`."""
