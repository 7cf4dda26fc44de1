"""A request that cannot be taken is told why, on a page or in the API's shape."""

from http import HTTPStatus

import pytest

from submissions.models import Run
from tests.site.api.script import API, Script, fault
from tests.site.forms import upload


def files(count):
    return {f"{number:0190}.txt": "x" for number in range(count)}


def send_by_api(person, count):
    return Script(person).send("", "uploads", file=[], files=[upload(*file) for file in files(count).items()])


def test_an_upload_holds_two_hundred_files_up_to_its_last_byte(ann, settings):
    settings.UPLOAD_BYTES = 200
    assert len(send_by_api(ann, 200).json()["files"]) == 200
    page = ann.upload_many(files(200))
    assert page.status_code == 200
    assert ann.team.uploads.latest("pk").parts.count() == 200


@pytest.mark.parametrize(
    ("count", "status", "cause"), [(201, 400, "limit of 200"), (1001, 413, "1000 files")]
)
def test_more_files_are_refused_with_the_limit(ann, count, status, cause):
    page = ann.upload_many(files(count))
    assert page.status_code == status
    assert cause in page.text
    refused = send_by_api(ann, count)
    assert fault(refused)[0] == status
    assert cause in refused.json()["error"]["message"]


def test_too_many_fields_and_too_much_text_are_named(ann):
    many = ann.post(ann.page, {f"field-{number}": "" for number in range(5001)})
    assert (many.status_code, "more than 5000 fields" in many.text) == (413, True)
    long = ann.post(ann.page, {"declaration": "x" * 3 * 2**20})
    assert (long.status_code, "2.5 MB of text" in long.text) == (413, True)
    by_api = Script(ann)("put", "corpora/ws/news/licence", version="x" * 3 * 2**20)
    assert fault(by_api) == (413, "too_large")
    assert "2.5 MB of text" in by_api.text


def test_a_broken_form_gets_a_page(ann):
    response = ann.client.generic("POST", ann.page, b"--", content_type="multipart/form-data")
    assert (response.status_code, "cannot be read" in response.text) == (400, True)


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/api/v1/bakeoffs"])
@pytest.mark.parametrize("host", ["elsewhere.example.org", "<b>"])
def test_a_wrong_address_says_what_to_set(client, settings, path, host):
    response = client.get(path, headers={"Host": host})
    assert response.status_code == 400
    assert "set BAKEOFF_URL" in response.text
    assert settings.SITE_URL in response.text
    assert (response["Content-Type"] == "application/json") == path.startswith("/api/")


@pytest.mark.parametrize(
    ("status", "cause"), [(408, "stood still"), (429, "too many uploads"), (507, "is full")]
)
def test_a_request_whose_body_was_given_up_reaches_no_view(ann, settings, status, cause):
    missing = {settings.NOT_RECEIVED_KEY: HTTPStatus(status)}
    for response in (ann.post(ann.page, **missing), Script(ann).client.post(API + "uploads", **missing)):
        assert (response.status_code, cause in response.text) == (status, True)
    assert not Run.objects.exists()
