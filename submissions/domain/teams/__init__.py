"""Teams, their members and entries, and the organizers' decisions about them."""
