import asyncio
import threading

import ipywidgets as w

from agentlib.display.background import Job


def test_cancel_frees_the_screen_while_the_work_is_blocked_and_the_work_does_no_more():
    blocked, release, over = threading.Event(), threading.Event(), threading.Event()
    happened = []
    job = Job(w.HTML(), ended=lambda: happened.append("ended"))

    def work(progress):
        try:
            blocked.set()
            release.wait(30)
            progress("Sending more")
            happened.append("sent")
        finally:
            over.set()

    async def use():
        job.start(work, happened.append)
        assert blocked.wait(30) and job.running
        job.cancel()
        assert happened == ["ended"] and job.status.layout.display == "none"
        assert "Cancelled" in job.message.value

        job.start(lambda _: "second result", happened.append)  # The first is blocked still.
        while job.running:
            await asyncio.sleep(0.01)
        release.set()
        assert await asyncio.to_thread(over.wait, 30)
        await asyncio.sleep(0.05)

    asyncio.run(use())
    assert happened == ["ended", "second result", "ended"] and not job.message.value


def test_a_failure_is_shown_and_the_job_ends():
    ended = []
    job = Job(w.HTML(), ended=lambda: ended.append(job.running))
    job.start(lambda _: 1 / 0, print)
    assert "ZeroDivisionError" in job.message.value and ended == [False]
