"""A participant who uses the site's forms over plain HTTP."""

import re

import httpx


class Visitor:
    def __init__(self, url, slug, entry, name="Alder", inbox=None, verify=True):
        options = {"follow_redirects": True, "timeout": 60, "trust_env": False, "verify": verify}
        self.client = httpx.Client(base_url=url, headers={"Origin": url}, **options)
        self.send("/accounts/signup/", email=f"{name}@example.org", password1="a long enough phrase")
        if inbox:
            self.send(inbox.link(f"{name}@example.org", "Confirm"))
        self.page = self.send(f"/b/{slug}/team/", enter="", name=name, entries=entry).url.path

    def send(self, address, files=None, **fields):
        if "csrftoken" not in self.client.cookies:
            self.client.get(address)
        fields["csrfmiddlewaretoken"] = self.client.cookies["csrftoken"]
        return self.client.post(address, data=fields, files=files).raise_for_status()

    def upload(self, data, round, label="a"):
        """Returns the address of the receipt."""
        about = {"round": round, "label": label, "automatic": "on", "declaration": "None."}
        return self.send(self.page, {"file": ("run.txt", data)}, **about).url

    def token(self):
        return re.search(r"bakeoff_[\w-]{43}", self.send("/account/tokens/", name="Tests").text)[0]

    def has_score(self, receipt):
        return 'class="score"' in self.client.get(receipt, headers={"HX-Target": "runs"}).text
