import pytest

from tests import bakeoffs
from tests.system import servers, spring

WITH_CHILDREN = """
import os
from django.core.management import call_command
from submissions.publishing import copied_pages, page_queue, static_copy
os.cpu_count = lambda: 2
static_copy.FEWEST_RUNS_FOR_CHILDREN = 0
page_queue.PAGES_A_BATCH = 3
del copied_pages.Copier.copy_all
call_command("static", "spring", "by-children")
"""


@pytest.mark.slow
def test_children_write_the_same_copy_as_one_process(tmp_path):
    site = servers.Site(tmp_path)
    runs = [{"team": f"Team {wrong}", "text": bakeoffs.run_text(wrong)} for wrong in (5, 10, 20)]
    site.load(spring.write(tmp_path, spring.AFTER_RESULTS, runs=runs))
    for command in (["shell", "--command", WITH_CHILDREN], ["static", "spring", "alone"]):
        result = site.run(*command)
        assert result.returncode == 0, result.stderr

    by_children, alone = (
        {path.name: path.read_bytes() for path in (tmp_path / name).rglob("*.*")}
        for name in ("by-children", "alone")
    )
    assert by_children == alone
    assert sum(name.startswith("compare") for name in alone) == 6
