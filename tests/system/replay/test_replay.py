"""A bakeoff of the 2006 shape, from the call to the post round: 36 teams, 5 corpora, 2 tasks, 2 tracks, 144 runs.

The organizers, two teams and the public use Chromium, and the other teams plain HTTP. The data is real. PKU's truth
starts with a planted fault, so that the tables must equal the known figures once it is corrected.
"""

import hashlib
import json
import re
import tomllib

import httpx
import pytest
from playwright.sync_api import expect

from tests import needs
from tests.archives import tar, zip_of
from tests.system.people import Person, as_file
from tests.system.servers import wait_for
from tests.system.visitor import PASSWORD, Visitor

HOME = "/b/sighan/"
PKU_TABLE = f"{HOME}results/ws/pku/closed/"
PKU_ENTRY = f"{HOME}entries/ws/pku/closed/"
NAMES_ENTRY = f"{HOME}entries/ner/emerging/open/"
CROWD = 34
ALDER = "青河 & <Alder>"


class Replay:
    def __init__(self, site, inbox, browser, data):
        self.site, self.inbox, self.sighan, self.wnut = site, inbox, data / "sighan", data / "wnut17"
        self.clock = site.folder / "clock"
        site.environment |= {
            "PYTHONPATH": str(needs.ROOT),
            "DJANGO_SETTINGS_MODULE": "tests.system.replay.clocked_settings",
            "CLOCK_FILE": str(self.clock),
            "EMAIL_URL": inbox.url,
            "BAKEOFF_SCORING_SECONDS": "24",
        }
        self.at("03-01T09:00:00")
        self.people = {
            name: Person(browser, site.url, name) for name in ("root", "chair", "cochair", "mate", "bo")
        }
        self.people |= {"ann": Person(browser, site.url, "ann", "Asia/Shanghai")}
        self.people |= {"public": Person(browser, site.url, "public", "America/New_York")}
        vars(self).update(self.people)
        self.expected = json.loads((self.sighan / "expected.json").read_text())
        self.expected |= json.loads((self.wnut / "expected.json").read_text())

    def at(self, time):
        self.clock.with_suffix(".new").write_text(f"2006-{time}+00:00")
        self.clock.with_suffix(".new").replace(self.clock)

    def run_file(self, name):
        return self.sighan / name.partition("_")[0] / "runs" / name

    def rows(self, place, round="evaluation"):
        address = f"{self.site.url}/api/v1/bakeoffs/sighan/results/{place}?round={round}"
        return httpx.get(address, trust_env=False, timeout=60).json()["runs"]

    def organize(self, *links):
        self.chair.open(f"{HOME}organize/")
        self.chair.follow(*links)

    def set_up(self):
        root, chair = self.root, self.chair
        root.open(re.search(r"http\S+/setup/\S+", self.site.output)[0])
        root.send("Create the account", {"Email": root.email, "Password": PASSWORD})
        chair.open("/new/")
        chair.sign_up_and_verify(self.inbox)
        chair.sees("Only people whom the site's administrator allows")
        root.follow("People")
        root.finds_it_readable("people")
        root.press("Allow to create bakeoffs")
        root.sees("They can create bakeoffs now")

        manifest = (self.sighan / "bakeoff.toml").read_text().partition("[[run]]")[0]
        names = {own.get(key) for own in tomllib.loads(manifest)["corpus"] for key in ("truth", "training")}
        files = {name: (self.sighan / name).read_bytes() for name in names if name}
        files["pku/truth.utf8"] = files["pku/truth.utf8"].replace("  的  ".encode(), "的  ".encode())
        chair.open("/")
        chair.follow("Create a bakeoff")
        chair.finds_it_readable("new")
        chair.send("Import", {"Zip file": as_file("sighan.zip", zip_of(files | {"bakeoff.toml": manifest}))})
        expect(chair.page.locator("progress[value]")).to_be_visible()
        chair.sees("Before you publish", "The input is offered in UTF-8 only")
        chair.finds_it_readable("checklist")

        chair.follow("Write the call for participation")
        call = "The **third** international Chinese language processing bakeoff: 中文分词 and names."
        chair.send(
            "Save", {"Call for participation": call, "Approve teams by hand": True, "site numbers": True}
        )
        chair.finds_it_readable("settings")
        chair.follow("Rules and pages")
        chair.send(
            "Save the rules", {"Rules": "# Tracks\n\n- Closed: the training data only\n- Open: anything"}
        )
        chair.follow("Schedule")
        chair.page.select_option("[name=deadline_zone]", "Anywhere on Earth")
        dates = {
            "Deadline": "05-17T23:59:59",
            "get the test truth": "06-01T00:00",
            "names are public": "07-22T00:00",
        }
        chair.send("Save", {label: f"2006-{time}" for label, time in dates.items()})
        chair.sees("The schedule is saved")
        chair.finds_it_readable("schedule")
        chair.follow("Quotas")
        chair.finds_it_readable("quotas")
        self.add_fifth_corpus()

        self.organize("Organizers")
        chair.send("Invite", {"e-mail address": self.cochair.email})
        chair.finds_it_readable("organizers")
        self.cochair.open(self.inbox.link(self.cochair.email, "invited"))
        self.cochair.sign_up_and_verify(self.inbox)
        self.cochair.press("Become an organizer")
        self.cochair.sees("You are an organizer now")
        assert self.public.status(HOME) == 404
        self.cochair.press("Publish the bakeoff")
        self.cochair.sees("The bakeoff is published")

    def add_fifth_corpus(self):
        chair = self.chair
        chair.follow("Corpora")
        about = {
            "Task": {"Named entities"},
            "Title": "Emerging",
            "Short name": "emerging",
            "Licence": "CC BY 4.0.",
        }
        chair.finds_it_readable("corpora")
        chair.send("Add it", about | {"Annotation guidelines": "Six types."})
        files = {"Training data": "training.conll", "Development truth": "development.conll"}
        faulty = as_file("truth.conll", b"Paris\tB-location\nis\n")
        chair.finds_it_readable("data-empty")
        chair.send(
            "Check the data", {"Test truth": faulty} | {k: self.wnut / name for k, name in files.items()}
        )
        chair.sees("truth.conll, line 2")
        chair.finds_it_readable("data-fault")
        chair.send("Check the data", {"Test truth": self.wnut / "truth.conll"})
        chair.sees("In force", "Topline F")
        chair.finds_it_readable("data")

    def before_registration(self):
        self.public.open("/")
        self.public.follow("SIGHAN corpora of 2005 and 2006")
        self.public.sees(
            "Announced", "18 May 2006, 07:59:59 GMT-4", "17 May 2006, 23:59:59 Anywhere on Earth"
        )
        self.public.does_not_see("Take part")
        self.public.finds_it_readable("overview")
        self.public.follow("Rules")
        self.public.sees("Closed: the training data only")

    def registration(self):
        self.at("03-15T00:00:00")
        ann, bo, chair = self.ann, self.bo, self.chair
        ann.open(HOME)
        ann.follow("Take part")
        ann.sign_up_and_verify(self.inbox)
        ann.fill({"Team name": ALDER, "Affiliation": "Qinghe University", "Country": {"China"}})
        for box in ann.page.get_by_role("checkbox").all():
            box.check()
        ann.finds_it_readable("register")
        ann.press("Create the team")
        ann.sees("awaits the organizers' approval")
        ann.follow("Members and invitation")
        self.mate.open(ann.field("Invitation link").input_value())
        self.mate.sign_up_and_verify(self.inbox)
        self.mate.press("Join the team")
        assert self.mate.email in self.inbox.wait(ann.email, "has joined")
        ann.page.reload()
        ann.finds_it_readable("members")

        self.inbox.refused.add(bo.email)
        bo.open(f"{HOME}team/")
        bo.sign_up()
        wait_for(lambda: self.organize() or "No such mailbox" in chair.page.content(), "the failed mail")
        self.inbox.refused.clear()
        chair.follow("1 to activate")
        chair.finds_it_readable("teams")
        chair.press("Activate")
        chair.sees("The account is active")
        bo.open(f"{HOME}team/")
        bo.send("Sign In", {"Email": bo.email, "Password": PASSWORD})
        entries = {f"Closed track, Word segmentation, {title}": True for title in ("Peking", "City")}
        bo.send("Create the team", {"Team name": "Birch"} | entries)

        assert ALDER in self.inbox.wait(self.cochair.email, "Alder> asks to take part")
        chair.open(self.inbox.link(chair.email, "Alder> asks to take part"))
        chair.press("Approve the team")
        self.inbox.wait(self.mate.email, "Your team is approved")
        assert not self.inbox.texts(bo.email, "approved")
        chair.follow("Settings")
        chair.send("Save", {"Approve teams by hand": False})
        self.inbox.wait(bo.email, "Your team is approved")
        places = ["ws/pku/closed", "ws/cityu/open", "ner/msra/closed", "ner/emerging/open"]
        self.crowd = [Visitor(self.site.url, "sighan", places, f"crowd{n}", self.inbox) for n in range(CROWD)]

    def training(self):
        ann, training = self.ann, f"{HOME}data/ws/pku/training"
        self.at("04-16T23:59:59")
        assert ann.status(training) == 404
        self.at("04-17T00:00:00")
        assert [ann.status(training), ann.status(f"{HOME}data/ws/pku/test-input")] == [200, 404]
        ann.open(NAMES_ENTRY)
        ann.finds_it_readable("licence")
        assert ann.status(f"{HOME}data/ner/emerging/training") == 404
        ann.press("Accept the licence")
        practice = as_file("dev.txt", ann.download("Development truth"))
        ann.send(
            "Upload and score",
            {"Run file": practice, "External resources": "The answers.", "automatic": True},
        )
        ann.sees("F 1.0000", "19 attempts left, one more on 18 Apr 2006, 08:00 GMT+8")

        self.bo.open(f"{HOME}entries/ws/cityu/closed/")
        self.bo.unfold("used this corpus before")
        self.bo.send("Declare earlier use", {"How you used it": "We took part in 2005."})
        self.bo.sees("stay out of its official table")
        self.organize("Announcements")
        self.chair.send("Post", {"Title": "Data is out", "Text": "Good luck, 各位.", "Also mail it": True})
        assert "Good luck, 各位." in self.inbox.wait("crowd0@example.org", "Data is out")
        self.organize("Who sees what")
        expect(self.chair.page.get_by_role("row", name="Test input").first).to_contain_text("15 May 2006")
        self.chair.finds_it_readable("visibility")

    def evaluation(self):
        self.at("05-15T00:00:00")
        ann = self.ann
        ann.open(PKU_ENTRY)
        test_input, local = ann.download("Test input"), ann.download("Test input in GB18030")
        assert local.decode("gb18030") == test_input.decode()
        assert (
            hashlib.sha256(local).hexdigest()
            in ann.page.request.get(f"{self.site.url}{HOME}data/ws/pku/SHA256SUMS").text()
        )
        ann.send("Only check", {"Run file": self.run_file("cityu_test_result_WS_C_a.utf8")})
        ann.sees("The check did not pass")
        ann.send("Only check", {"Run file": self.run_file("pku_test_result_WS_C_a.utf8")})
        ann.sees("would be accepted", "3 attempts left")
        ann.finds_it_readable("check")

        runs = [path for corpus in ("pku", "msra") for path in (self.sighan / corpus / "runs").iterdir()]
        wanted = [
            path for path in runs if not path.name.endswith(("NER_C_b.utf8", "NER_C_c.utf8", "WS_O_b.utf8"))
        ]
        files = {f"final/{path.name}": path.read_bytes() for path in wanted}
        files |= {"final/ours.txt": (self.wnut / "runs/uh_ritual").read_bytes(), "__MACOSX/._final": "x"}
        ann.follow("upload several files or an archive")
        ann.finds_it_readable("uploads")
        ann.field("Evaluation").check()
        about = {
            "Run file": as_file("runs.zip", zip_of(files)),
            "External resources": "jieba",
            "automatic": True,
        }
        ann.send("Upload and score", about)
        expect(ann.page.locator("#settled tr", has_text="Received")).to_have_count(6)
        ann.finds_it_readable("outcome")
        ann.send("Send the answers", {"Corpus and track": {"Named entities: Emerging, open track"}})
        expect(ann.page.locator("#settled tr", has_text="Received")).to_have_count(7)
        wait_for(
            lambda: len(self.inbox.texts(self.mate.email, "Receipt for evaluation")) == 7, "the receipts"
        )
        ann.open(PKU_ENTRY)
        ann.press("Make primary")
        ann.sees("Run a is now your primary run", "Held back")

        systems = sorted((self.wnut / "runs").iterdir())
        for number, visitor in enumerate(self.crowd):
            mark = "ab"[number % 2]
            patterns = (f"pku/runs/*_C_{mark}.*", f"cityu/runs/*_O_{mark}.*", f"msra/runs/*NER_C_{mark}.*")
            files = {path.name: path.read_bytes() for own in patterns for path in self.sighan.glob(own)}
            files["emerging_test_result_NER_O.txt"] = systems[number % 7].read_bytes()
            digest = re.search(r'name="accept" value="(\w+)"', visitor.client.get(NAMES_ENTRY).text)[1]
            visitor.send(f"{NAMES_ENTRY}terms", accept=digest)
            about = {"upload": "", "round": "evaluation", "automatic": "on", "declaration": "Word vectors."}
            if number == CROWD - 1:
                del files["emerging_test_result_NER_O.txt"]
            page = visitor.send(f"{HOME}upload/", {"file": ("runs.tar", tar(files))}, **about)
            assert page.text.count(">Received<") == len(files)
        self.wait_for_the_queue()

    def wait_for_the_queue(self):
        wait_for(
            lambda: self.organize() or self.chair.page.get_by_text("0 in the queue").count(), "the queue"
        )

    def deadline(self):
        bo, chair = self.bo, self.chair
        assert not self.inbox.texts(bo.email, "The deadline is")
        self.at("05-17T12:00:00")
        assert "No run yet" in self.inbox.wait(
            bo.email, "The deadline is 17 May 2006, 23:59:59 Anywhere on Earth"
        )
        self.ann.open(f"{HOME}team/")
        self.ann.sees("Your deadline is near: 18 May 2006, 19:59:59 GMT+8")
        self.ann.finds_it_readable("team")
        self.organize()
        expect(chair.page.locator("#without-run")).to_contain_text("Birch: ws/pku closed; ws/cityu closed.")
        chair.finds_it_readable("dashboard")

        for time, corpus, outcome in (
            ("11:59:59", "cityu", "Receipt for"),
            ("12:00:00", "pku", "round closed"),
        ):
            self.at("05-18T11:59:58")
            bo.open(f"{HOME}entries/ws/{corpus}/closed/")
            bo.fill({"Run file": self.run_file(f"{corpus}_test_result_WS_C_a.utf8"), "automatic": True})
            self.at(f"05-18T{time}")
            bo.press("Upload and score")
            bo.sees(outcome)
        self.ann.open(PKU_ENTRY)
        self.ann.does_not_see("Make primary", "Withdraw")

        self.organize("Birch")
        chair.unfold("Upload for the team")
        chair.finds_it_readable("organizer-team")
        mended = {"Corpus and track": {"Word segmentation: Peking University (2005), closed track"}}
        mended |= {"Run file": self.run_file("pku_test_result_WS_C_b.txt"), "reached you": "2006-05-18T11:00"}
        chair.send("Upload the run", mended | {"affirmed": True, "Public reason": "It came by e-mail."})
        chair.sees("The run is received")
        self.wait_for_the_queue()

    def scores(self):
        ann = self.ann
        self.at("05-18T23:59:59")
        ann.open(f"{HOME}team/")
        ann.does_not_see("F 0.")
        assert not [mail for mail in self.inbox.messages if re.search(r"F 0\.\d", mail.get_content())]
        self.at("05-19T00:00:00")
        names = f"F {self.expected['ner/emerging']['runs/uh_ritual']['f1']:.4f}"
        assert names in self.inbox.wait(self.mate.email, "Your scores")
        assert "Named entities" not in self.inbox.wait(self.bo.email, "Your scores")
        ann.page.reload()
        ann.sees(names)
        assert [who.status(PKU_TABLE) for who in (ann, self.public, self.chair)] == [404, 404, 200]

    def correction(self):
        self.at("05-20T00:00:00")
        chair, right = (
            self.chair,
            f"{self.expected['ws/pku']['pku/runs/pku_test_result_WS_C_a.utf8']['f1']:.4f}",
        )
        self.organize("Corpora", "Peking University (2005)")
        chair.send("Check and preview", {"Test truth": self.sighan / "pku/truth.utf8"})
        chair.sees("Closed track, evaluation round: 37 of 37 scores would change", right)
        chair.finds_it_readable("preview")
        self.ann.page.reload()
        self.ann.does_not_see(right)
        chair.send("Apply it all", {"Public correction note": "的 was joined to the word before it."})
        assert f"Run a (primary): F {right}" in self.inbox.wait(self.ann.email, "Correction to")
        self.ann.page.reload()
        self.ann.sees(right)

        for team, entry, action, button, fields in [
            ("crowd0", "Peking", "Disqualify it", "Disqualify the run", {"reason": "Edited by hand."}),
            ("crowd1", "Peking", "Move it", "Move the run", {"reason": "It used a lexicon."}),
            (
                "crowd2",
                "Emerging",
                "extra row",
                "Add the extra",
                {"Mapping": "group=corporation", "reason": "Asked."},
            ),
        ]:
            self.organize(team)
            chair.page.get_by_role("row", name=entry).get_by_role("link", name="Run").click()
            chair.unfold(action)
            chair.send(button, fields)
            assert fields["reason"] in self.inbox.wait(f"{team}@example.org", "About evaluation run")
        chair.sees("With group read as corporation: F 0.")
        chair.finds_it_readable("organizer-run")

    def results(self):
        public = self.public
        self.at("05-21T23:59:59")
        assert public.status(PKU_TABLE) == 404
        self.at("05-22T00:00:00")
        public.open(PKU_TABLE)
        public.sees("的 was joined", "Disqualified by the organizers", "It came by e-mail.", "Site 36")
        public.does_not_see("Alder", "Birch", "crowd")
        expect(public.page.locator(".standings tbody tr").last).to_contain_text("disqualified")
        public.finds_it_readable("results")
        public.open(f"{HOME}results/ws/cityu/closed/")
        public.sees("Site 2 declared earlier use")
        public.open(f"{HOME}corpora/ner/emerging/")
        public.finds_it_readable("corpus")

        listed = 0
        for corpus, figures in self.expected.items():
            known = [pytest.approx(run["f1"], abs=1e-6) for run in figures.values()]
            rows = [
                row
                for track in ("closed", "open")
                for row in self.rows(f"{corpus}/{track}")
                if not row["mapping"]
            ]
            assert all(row["metrics"]["f1"] in known for row in rows), corpus
            listed += len(rows)
        assert listed == 143  # And Birch's run on the corpus that it had used before.

    def afterwards(self):
        ann, official = self.ann, self.rows("ws/pku/closed")
        ann.open(PKU_ENTRY)
        ann.send("Upload and score", {"Run file": self.sighan / "pku/truth.utf8", "automatic": True})
        ann.sees("Receipt for post run a", "F 1.0000")
        assert [row["team"] for row in self.rows("ws/pku/closed", "post")] == ["Site 1"]
        assert self.rows("ws/pku/closed") == official
        ann.follow("Your team", "Details and system description")
        ann.send(
            "Save", {"System description": "Maximum matching.", "Link to your paper": "example.org/paper"}
        )

        truth = f"{HOME}data/ws/pku/test-truth"
        assert ann.status(truth) == 404
        self.at("06-01T00:00:00")
        assert [ann.status(truth), self.bo.status(f"{HOME}data/ner/msra/test-truth")] == [200, 404]
        self.at("07-22T00:00:00")
        self.public.open(f"{HOME}teams/")
        self.public.sees(ALDER, "Site 1. Qinghe University, China", "Maximum matching.")
        self.public.finds_it_readable("public-teams")
        self.organize("Log")
        self.chair.sees("Corrected ws/pku", "Accepted the licence of ner/emerging")
        self.chair.finds_it_readable("log")

        forgetful = self.public
        forgetful.open("/accounts/password/reset/")
        forgetful.send("Reset", {"Email": self.bo.email})
        forgetful.open(self.inbox.link(self.bo.email, "Password Reset"))
        for field in forgetful.page.get_by_label("New Password").all():
            field.fill("another long phrase")
        forgetful.press("Change Password")
        forgetful.open(f"{HOME}team/")
        forgetful.send("Sign In", {"Email": self.bo.email, "Password": "another long phrase"})
        forgetful.sees("Birch")
        forgetful.follow(self.bo.email, "Two-factor sign-in", "Activate")
        forgetful.send("Confirm", {"Password": "another long phrase"})
        expect(forgetful.page.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)
        forgetful.finds_it_readable("two-factor")


@pytest.mark.slow
def test_a_bakeoff_of_the_2006_shape(production, inbox, browser, data):
    replay = Replay(production, inbox, browser, data)
    with production.serving():
        replay.set_up()
        replay.before_registration()
        replay.registration()
        replay.training()
        replay.evaluation()
        replay.deadline()
        replay.scores()
        replay.correction()
        replay.results()
        replay.afterwards()
    assert [fault for person in replay.people.values() for fault in person.faults] == []
    assert (
        len(inbox.texts(replay.ann.email, "Your scores"))
        == len(inbox.texts(replay.ann.email, "deadline is"))
        == 1
    )
    assert "Traceback" not in production.output
