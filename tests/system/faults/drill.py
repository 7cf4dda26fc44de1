"""A crowd uploads while the site's parts are killed in turn."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil

from tests.system.faults.crowd import Crowd
from tests.system.servers import wait_for

SENDERS = 12
OUTAGE_SECONDS = 2
UPLOADS_FOR_EACH_REPEAT = 160  # A longer drill goes through the faults several times.


class Drill(Crowd):
    def run(self):
        """Returns how often each fault struck, and the figures of the check."""
        self.fault_counts = Counter()
        self.permits = threading.Semaphore(0)
        self.sending_ended = threading.Event()
        with self.serving():
            started_at = time.monotonic()
            self._send_all_during_faults()
            sent_at = time.monotonic()
            self.wait_until_drained()
            drained_at = time.monotonic()
            return {
                **self.fault_counts,
                "deaf workers replaced": self.site.output.count("no message comes"),
                **self.check(),
                "sending them all": sent_at - started_at,
                "then, until nothing waited": drained_at - sent_at,
            }

    def _send_all_during_faults(self):
        with ThreadPoolExecutor(1) as breaker, ThreadPoolExecutor(SENDERS) as senders:
            breaking = breaker.submit(self._break_things)
            try:
                list(senders.map(self._send_when_permitted, self.uploads))
            finally:
                self.sending_ended.set()
            breaking.result()

    def _send_when_permitted(self, upload):
        self.permits.acquire()
        self.send(upload)

    def _faults(self):
        faults = {
            "a worker's process killed": partial(self._kill, "--queues=runs", whole=False),
            "a web process killed": partial(self._kill, "granian", whole=False),
            "the mail server stopped": partial(_outage, self.inbox.stop, self.inbox.start_again),
            "the whole worker killed": partial(self._kill, "--queues=runs", whole=True),
            "the whole web server killed": partial(self._kill, "granian", whole=True),
            "the scheduler killed": partial(self._kill, "scheduler", whole=True),
        }
        if self.production:
            faults["Redis restarted empty"] = partial(_outage, self.redis.stop, self.redis.start)
            faults["PostgreSQL crashed"] = partial(_outage, self.postgresql.crash, self.postgresql.start)
        return faults

    def _break_things(self):
        """The uploads are permitted in batches. Each fault strikes when a third of its batch has been answered."""
        faults = self._faults()
        repeats = max(1, len(self.uploads) // UPLOADS_FOR_EACH_REPEAT)
        plan = list(faults) * repeats
        batch_size = len(self.uploads) // len(plan)
        try:
            for number, name in enumerate(plan):
                self.permits.release(batch_size)
                while sum(upload.is_answered for upload in self.uploads) < (number + 1 / 3) * batch_size:
                    if self.sending_ended.wait(0.005):
                        return
                faults[name]()
                self.fault_counts[name] += 1
        finally:
            self.permits.release(len(self.uploads))

    def _kill(self, argument, *, whole):
        """Kill one child of the process that has this argument, or with `whole` that process and all its children."""
        for process in wait_for(partial(self._processes_to_kill, argument, whole), argument):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _processes_to_kill(self, argument, whole):
        parent = self.site.child(argument)
        if parent is None:
            return []
        try:
            children = [
                child for child in parent.children() if "resource_tracker" not in str(child.cmdline())
            ]
        except psutil.Error:
            return []
        return [parent, *children] if whole else children[:1]


def _outage(stop, start):
    stop()
    time.sleep(OUTAGE_SECONDS)
    start()
