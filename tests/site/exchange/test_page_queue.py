from submissions.publishing import page_queue
from submissions.publishing.page_queue import PageQueue

PKU = ["/b/spring/runs/1/", "/b/spring/compare/?a=2&b=1", "/b/spring/corpora/ws/pku/"]
MSR = ["/b/spring/runs/3/", "/b/spring/runs/4/"]
OTHERS = ["/b/spring/", "/b/spring/runs/999/"]  # An organizer's text may link to a run that does not exist.


def queue_of(addresses):
    queue = PageQueue({1: ("ws", "pku"), 2: ("ws", "pku"), 3: ("ws", "msr"), 4: ("ws", "msr")})
    queue.add(addresses)
    return queue


def test_a_batch_has_the_pages_of_one_corpus():
    queue = queue_of([PKU[0], *MSR, *OTHERS, *PKU[1:]])
    assert [queue.take(0) for _ in range(3)] == [PKU, MSR, OTHERS]
    assert not queue


def test_a_corpus_stays_with_its_process():
    queue = queue_of([PKU[0]])
    queue.take(0)
    queue.add([*PKU[1:], MSR[0]])
    assert queue.take(1) == MSR[:1]
    assert queue.take(0) == PKU[1:]


def test_a_process_with_nothing_left_helps_another(monkeypatch):
    monkeypatch.setattr(page_queue, "PAGES_A_BATCH", 2)
    queue = queue_of(PKU)
    assert [queue.take(0), queue.take(1)] == [PKU[1:], PKU[:1]]
