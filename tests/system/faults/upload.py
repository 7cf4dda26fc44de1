"""One run of one team, sent as a careful participant sends it."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass

import httpx

from tests.system import pages, spring

API = "/api/v1/bakeoffs/spring"
PATIENCE_SECONDS = 300
FORM_TOKEN = "x" * 32
NO_ATTEMPTS = pages.phrase("No attempts are left")


@dataclass
class Upload:
    team: dict  # Its name, its token and its member's session.
    round: str
    label: str
    data: bytes
    by_form: bool
    receipt: int | None = None
    is_answered: bool = False
    repeats: int = 0

    def send(self, client):
        """Repeat until the site gives a receipt or says that no attempt is left."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                response = self._send_by_form(client) if self.by_form else self._send_by_api(client)
                if self.receipt or NO_ATTEMPTS.search(response.text):
                    self.is_answered = True
                    return
                assert response.status_code == 503, f"{response.status_code}: {response.text}"
            self.repeats += 1
            time.sleep(0.5)
        raise TimeoutError(f"No answer to run {self.label} of {self.team['name']}")

    @property
    def _bearer(self):
        return {"Authorization": f"Bearer {self.team['token']}"}

    @property
    def _files(self):
        return {"file": ("run.txt", self.data)}

    def _send_by_api(self, client):
        address = f"{API}/entries/{spring.ENTRY}/runs"
        fields = {"round": self.round, "id": self.label, "automatic": "true"}
        response = client.post(address, data=fields, files=self._files, headers=self._bearer)
        if response.is_success:
            self.receipt = response.json()["number"]
        return response

    def _send_by_form(self, client):
        if self.repeats:  # The error page asks people to look at their runs before they try again.
            listing = self._look_for_the_receipt(client)
            if self.receipt or not listing.is_success:
                return listing
        address = f"/b/spring/entries/{spring.ENTRY}/"
        fields = {
            "round": self.round,
            "label": self.label,
            "automatic": "on",
            "csrfmiddlewaretoken": FORM_TOKEN,
        }
        cookies = {"Cookie": f"sessionid={self.team['session']}; csrftoken={FORM_TOKEN}"}
        response = client.post(address, data=fields, files=self._files, headers=cookies)
        if receipt := re.search(r"receipt=(\d+)", response.headers.get("Location", "")):
            self.receipt = int(receipt[1])
        return response

    def _look_for_the_receipt(self, client):
        listing = client.get(f"{API}/runs", headers=self._bearer)
        if listing.is_success:
            receipts = {run["id"]: run["number"] for run in listing.json()["items"]}
            self.receipt = receipts.get(self.label)
        return listing
