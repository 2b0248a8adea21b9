import gc

from sandlab.support.time_limit import guarded


def test_a_full_garbage_collection_is_not_charged_to_the_learner():
    gc.collect()
    before, thresholds = gc.get_stats()[2]["collections"], gc.get_threshold()
    with guarded(60):
        kept = [[] for _ in range(len(gc.get_objects()) + 200_000)]
        during = gc.get_stats()[2]["collections"]
    assert kept and during == before and gc.get_threshold() == thresholds
