"""What the site mails, when, and how it is sent."""
