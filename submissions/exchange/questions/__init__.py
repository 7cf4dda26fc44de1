"""The organizers' questions in manifests, and the answers in sheets, archives, the report and a person's data."""
