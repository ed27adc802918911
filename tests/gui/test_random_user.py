import pytest

from random_user import RandomUser
from repair_cases import torch, ward


@pytest.mark.parametrize("cases", [(), (torch(), ward())], ids=["examples", "repairs and rounds"])
def test_any_order_of_actions_ends_in_the_command_lines_numbers(qapp, qtbot, tmp_path, cases):
    user = RandomUser(tmp_path, seed=3, cases=cases)
    try:
        for _ in range(80):
            user.act()
        user.check_the_instructions()
        user.check_against_the_command_line()
    finally:
        user.leave()
