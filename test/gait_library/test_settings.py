from dog_model.allowance import Allowance
from gait_library.settings import CrawlSettings


def test_a_robot_that_is_held_back_does_not_trot_on_rough_ground():
    assert CrawlSettings().allowed(Allowance()).trot
    held_back = CrawlSettings().allowed(Allowance(speed_share=0.75))
    assert not held_back.trot and held_back.overlap == 0
