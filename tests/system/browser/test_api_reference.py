import pytest

from tests.system.people import Person


@pytest.mark.xdist_group("shared_embedded")
def test_the_reference_page_works_under_the_sites_content_policy(shared_embedded, browser):
    reader = Person(browser, shared_embedded.url, "reader")
    requested = []
    reader.page.on("request", lambda request: requested.append(request.url))
    reader.open("/api/v1/docs")
    reader.page.get_by_text("Submit Run").click()
    reader.page.get_by_text("It is safe to repeat").wait_for()
    assert [url for url in requested if not url.startswith((shared_embedded.url, "data:"))] == []
