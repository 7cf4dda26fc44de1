from tests.releases.sites import new_site

__all__ = ["new_site"]
