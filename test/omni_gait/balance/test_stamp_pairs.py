from omni_gait.balance.stamp_pairs import StampPairs


def test_bursts_and_losses_give_each_whole_pair_once_and_in_order():
    pairs, found = StampPairs(), []
    for burst in range(0, 400, 4):
        stamps = range(burst, burst + 4)
        found += [pairs.add_first(stamp, stamp) for stamp in stamps if stamp % 3]
        found += [pairs.add_second(stamp, -stamp) for stamp in stamps]
    assert [pair for pair in found if pair] == [(n, -n) for n in range(400) if n % 3]
