"""What enters and leaves the site as files."""
