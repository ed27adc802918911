import pandas as pd
import pytest

import workup

EMBOLISM = workup.open_case("example:pulmonary-embolism")
ITEMS = [item.name for item in EMBOLISM.setup.network["wells"].checklist]


def chances(*cells):
    table = pd.DataFrame(dict.fromkeys(ITEMS, cells))
    return [row["probability"] for row in workup.batch(EMBOLISM, table).to_dict()["rows"]]


def test_an_item_of_one_means_yes_beside_zero_and_is_refused_beside_two():
    assert chances(0, 1) == chances("no", "yes")
    with pytest.raises(workup.WorkupError, match=f'--code "{ITEMS[0]}:1=no,2=yes"'):
        chances(1, 2)
