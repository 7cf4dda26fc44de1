"""A bakeoff, with its texts, quotas, invitations and log."""
