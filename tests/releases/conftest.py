from tests.releases.sites import new_site
from tests.system.conftest import postgresql

__all__ = ["new_site", "postgresql"]
