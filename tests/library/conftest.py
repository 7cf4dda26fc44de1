import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(scope="package", autouse=True)
def one_blas_thread():
    """As the command and the site run. Beside other test processes, more threads make products many times slower."""
    with threadpool_limits(1, user_api="blas"):
        yield
