import asyncio

from sandlab.canvas import receipts
from tests.programs import LEARNER
from tests.sand.test_sandbox import box_of


def test_only_the_newest_widget_plays_and_it_idles_with_no_browser():
    async def play():
        boxes = []
        for _ in range(3):
            boxes.append(box_of(LEARNER))
            boxes[-1].play()
        while not boxes[-1]._surface.receipts.are_overdue:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.2)
        return [box._ticks for box in boxes]

    first, second, newest = asyncio.run(play())
    assert first == second == 0 < newest <= receipts.MOST_OWED * (receipts.FRAMES_A_RECEIPT + 1)


def test_frames_stop_with_no_receipts_and_resume_with_one():
    async def frames_until_still(box):
        while not box._surface.receipts.are_overdue:
            await asyncio.sleep(0.01)
        ticks = box._ticks
        await asyncio.sleep(0.2)
        assert box._playing and box._ticks == ticks
        return ticks

    async def play():
        box = box_of(LEARNER)
        box._speed.value = 60
        box.play()
        stopped_at = await frames_until_still(box)
        link = box._surface.receipts
        link._answer.value = link._question.value  # As the browser does.
        assert await frames_until_still(box) > stopped_at > 0

    asyncio.run(asyncio.wait_for(play(), 60))
