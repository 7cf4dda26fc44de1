import pytest
from celery.worker import state

from submissions import watchdog
from tests.site.mishaps import failing


@pytest.mark.parametrize(("has_message", "more_seconds"), [(False, 0), (True, 120)])
def test_an_idle_worker_gets_more_time_while_a_message_waits_for_its_process(
    has_message, more_seconds, settings, monkeypatch
):
    settings.SWEEP_SECONDS = 5
    monkeypatch.setattr(watchdog, "_has_work", lambda _: True)
    monkeypatch.setattr(watchdog.os, "_exit", failing(SystemExit()))
    monkeypatch.setattr(state, "all_total_count", [0])
    monkeypatch.setattr(state, "reserved_requests", {"a message"} if has_message else set())
    dog = watchdog.Watchdog(None)
    for _ in range(watchdog.MOST_IDLE_SWEEPS + more_seconds // 5):
        dog.look({"runs"})
    with pytest.raises(SystemExit):
        dog.look({"runs"})
