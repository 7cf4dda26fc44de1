"""A participant who uses the site's forms over plain HTTP."""

import re

import httpx

from tests.system.servers import wait_for

PASSWORD = "a long enough phrase"
# httpx would read the certificates again for every client, which takes longer than a request.
SYSTEM_TRUST = httpx.create_ssl_context(trust_env=False)


def get(url, **options):
    """One request from someone who is not signed in, past any proxy that the environment names."""
    options.setdefault("verify", SYSTEM_TRUST)
    return httpx.get(url, trust_env=False, timeout=60, **options)


class Visitor:
    def __init__(self, url, slug, entry, name="Alder", inbox=None, verify=SYSTEM_TRUST):
        """Signs up and creates a team, both under `name`. A site that sends mail needs the `inbox`."""
        options = {"follow_redirects": True, "timeout": 60, "trust_env": False, "verify": verify}
        self.client = httpx.Client(base_url=url, headers={"Origin": url}, **options)
        self.email = f"{name.lower()}@example.org"
        self.send("/accounts/signup/", email=f"{name}@example.org", password1=PASSWORD)
        if inbox:
            self.send(inbox.link(self.email, "Confirm"))
        self.page = self.send(f"/b/{slug}/team/", enter="", name=name, entries=entry).url.path

    def send(self, address, files=None, **fields):
        if "csrftoken" not in self.client.cookies:
            self.client.get(address)
        fields["csrfmiddlewaretoken"] = self.client.cookies["csrftoken"]
        return self.client.post(address, data=fields, files=files).raise_for_status()

    def upload(self, data, round, label="a"):
        """Returns the address of the receipt."""
        fields = {"round": round, "label": label, "automatic": "on", "declaration": "None."}
        return self.send(self.page, {"file": ("run.txt", data)}, **fields).url

    def token(self):
        page = self.send("/account/tokens/", name="Tests")
        return re.search(r"bakeoff_[\w-]{43}", page.text)[0]

    def has_score(self, receipt):
        # The benchmarks time this, so it searches the markup and does not parse it.
        return 'class="score"' in self.client.get(receipt, headers={"HX-Target": "runs"}).text

    def wait_for_scores(self, *receipts):
        wait_for(lambda: all(map(self.has_score, receipts)), "the scores")
