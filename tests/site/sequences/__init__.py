import pytest

pytest.register_assert_rewrite("tests.site.sequences.game", "tests.site.sequences.users")
