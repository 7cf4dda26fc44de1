"""A crowd uploads while the site's parts are killed in turn."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from tests.system import servers
from tests.system.faults.crowd import Crowd

SENDERS = 12


class Drill(Crowd):
    def run(self):
        self.faults, self.permits, self.done = Counter(), threading.Semaphore(0), threading.Event()
        with self.serving():
            start = time.monotonic()
            with ThreadPoolExecutor(1) as saboteur, ThreadPoolExecutor(SENDERS) as senders:
                breaking = saboteur.submit(self._break_things)
                try:
                    list(
                        senders.map(lambda upload: self.permits.acquire() and self.send(upload), self.uploads)
                    )
                finally:
                    self.done.set()
                breaking.result()
            sent = time.monotonic()
            self.wait_until_drained()
            times = {"sending them all": sent - start, "then, until nothing waited": time.monotonic() - sent}
            deaf = {"deaf workers replaced": self.site.output.count("no message comes")}
            return dict(self.faults) | deaf | self.check() | times

    def _break_things(self):
        """The uploads are let go in shares. Each fault strikes when a third of its share has been answered."""
        faults = {
            "a worker's process killed": lambda: self._kill("--queues=runs", whole=False),
            "a web process killed": lambda: self._kill("granian", whole=False),
            "the mail server stopped": lambda: self._away(self.inbox.controller.stop, self.inbox.start_again),
            "the whole worker killed": lambda: self._kill("--queues=runs", whole=True),
            "the whole web server killed": lambda: self._kill("granian", whole=True),
            "the scheduler killed": lambda: self._kill("scheduler", whole=True),
        }
        if self.production:
            faults["Redis restarted empty"] = lambda: self._away(self.redis.stop, self.redis.start)
            faults["PostgreSQL crashed"] = lambda: self._away(self.postgresql.crash, self.postgresql.start)
        plan = list(faults) * max(1, len(self.uploads) // 160)
        share = len(self.uploads) // len(plan)
        try:
            for number, name in enumerate(plan):
                self.permits.release(share)
                while sum(own.is_answered for own in self.uploads) < (number + 1 / 3) * share:
                    if self.done.wait(0.005):
                        return
                faults[name]()
                self.faults[name] += 1
        finally:
            self.permits.release(len(self.uploads))

    def _kill(self, word, *, whole):
        def victims():
            with suppress(psutil.Error):
                for parent in psutil.Process(self.site.process.pid).children():
                    if word in parent.cmdline():
                        children = [
                            own for own in parent.children() if "resource_tracker" not in str(own.cmdline())
                        ]
                        return [parent, *children] if whole else children[:1]
            return None

        for process in servers.wait_for(victims, word):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _away(self, stop, start):
        stop()
        time.sleep(2)
        start()
