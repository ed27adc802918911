import pytest

import workup
from workup.formats.examples import examples


@pytest.mark.parametrize(("key", "sdp"), [("startup-low-risk", 0.60), ("startup-high-risk", 0.99)])
def test_equal_value_of_information_and_very_different_sdp(key, sdp):
    path = next(example.path for example in examples() if example.key == key)
    assessment = workup.assess(workup.open_case(path))
    assert assessment.stopping.joint_voi == pytest.approx(680_000)
    assert assessment.sdp.value == pytest.approx(sdp)
