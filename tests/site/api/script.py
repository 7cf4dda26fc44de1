"""A program that calls the API with a token."""

from submissions.domain.accounts import api_tokens
from tests.site.browser import Browser
from tests.site.forms import upload

API = "/api/v1/bakeoffs/spring/"


ENTRY = "entries/ws/news/closed"


class Script:
    def __init__(self, person):
        token = api_tokens.create(person.user, "Script")
        self.client = Browser(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})

    def __call__(self, method, path, **body):
        if method == "get":
            return self.client.get(API + path, body)
        return getattr(self.client, method)(API + path, body, content_type="application/json")

    def send(self, text, path=f"{ENTRY}/runs", **fields):
        form = {"round": "evaluation", "automatic": "true", "file": upload("run.txt", text)}
        return self.client.post(API + path, form | fields)


def fault(response):
    assert response["Content-Type"] == "application/json"
    assert set(response.json()) == {"error"}
    assert set(response.json()["error"]) == {"code", "message", "line"}
    return response.status_code, response.json()["error"]["code"]
