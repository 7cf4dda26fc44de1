"""The scorer and the client, as a package that participants install from the site."""
