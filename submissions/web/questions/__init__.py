"""The pages and form fields of the organizers' own questions."""
