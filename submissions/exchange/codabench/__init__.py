"""A Codabench or CodaLab bundle for result submissions, made into a draft by way of a manifest."""
