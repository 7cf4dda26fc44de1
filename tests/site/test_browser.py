"""The tests read a page the same way however its template is formatted."""

from django.http import HttpResponse
from django.urls import path

from tests.site.browser import Browser

FORMATTED = """<p>
  The deadline
  has passed for <a
    href="/team/"
    class="team"
  >
    Team ann
  </a> and <b>bo</b>.
</p>"""
urlpatterns = [
    path("page", lambda request: HttpResponse(FORMATTED)),
    path("file", lambda request: HttpResponse(FORMATTED, content_type="text/plain")),
]


def test_a_page_loses_its_layout_and_a_file_keeps_it(settings):
    settings.ROOT_URLCONF = __name__
    page = Browser().get("/page")
    assert (
        page.text
        == '<p>The deadline has passed for <a href="/team/" class="team">Team ann</a> and <b>bo</b>.</p>'
    )
    assert page.content.decode() == Browser().get("/file").text == FORMATTED
