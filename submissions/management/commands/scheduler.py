import gc
import logging
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import BaseCommand
from django.db import close_old_connections, connection

from bakeoff_site import heartbeat
from submissions.domain.background import collector, jobs
from submissions.domain.caching import keeper
from submissions.domain.corrections import upgrade_queue
from submissions.domain.forms import held_files, sendings
from submissions.domain.mail import outbox, pauses, scheduled
from submissions.domain.results import truth_audit
from submissions.domain.results.analyses import analysis_queue, upkeep
from submissions.domain.runs import batch_upload, scoring_queue
from submissions.domain.storage import damage
from submissions.management import housekeeping

logger = logging.getLogger(__name__)

MAIL_SECONDS = 0.5
MINUTE = 60
HOUR = 3600


class Command(BaseCommand):
    help = (
        "Requeue overdue work, rank large tables and send mail, until stopped. `run scheduler` starts this."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        gc.freeze()
        collector.run_seldom()
        # The duties run here and not as Celery tasks, so neither a backlog nor a dead Redis holds them up.
        if settings.SMTP:  # On a thread, since a mail server can hang.
            pauses.end()  # The operator may have mended the password.
            threading.Thread(target=_repeat, args=(MAIL_SECONDS, outbox.send_due), daemon=True).start()
        tables = keeper.Keeper()
        threading.Thread(target=_repeat, args=(0, tables.look, tables.pause), daemon=True).start()
        hourly = (HOUR, SessionStore.clear_expired, sendings.clear_expired)
        threading.Thread(target=_repeat, args=hourly, daemon=True).start()
        threading.Thread(target=_repeat, args=(MINUTE, held_files.sweep), daemon=True).start()
        files = (MINUTE, batch_upload.drop_expired, housekeeping.StoredFiles().look_after, damage.review)
        threading.Thread(target=_repeat, args=files, daemon=True).start()
        # Analyses have threads of their own, so that ranking a large table delays no run.
        each_sweep = (settings.SWEEP_SECONDS, upkeep.foresee_breakdowns, analysis_queue.sweep)
        threading.Thread(target=_repeat, args=each_sweep, daemon=True).start()
        each_minute = (MINUTE, upkeep.foresee_comparisons, upkeep.delete_old, truth_audit.delete_old)
        threading.Thread(target=_repeat, args=each_minute, daemon=True).start()
        heartbeat.end_when_stuck()
        _repeat(
            settings.SWEEP_SECONDS,
            scoring_queue.sweep,
            jobs.sweep,
            upgrade_queue.advance,
            scheduled.sweep,
            heartbeat.beat,
        )


def _repeat(seconds: float, *duties: Callable[[], None]) -> NoReturn:
    while True:
        pause = seconds
        for duty in duties:
            try:
                close_old_connections()
                duty()
            except Exception:
                logger.exception("%s.%s failed, and will be tried again", duty.__module__, duty.__name__)
                connection.close()
                pause = settings.SWEEP_SECONDS
        time.sleep(pause)
