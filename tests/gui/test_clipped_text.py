"""Long names in little room."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QFontMetrics

import workup
from workup.gui.cards.result_chips import chips_in


def test_a_long_result_takes_the_room_that_the_others_can_spare(window):
    assessment = workup.assess("example:pulmonary-embolism", observe={"wells": "high"})
    scan = next(test for test in assessment.tests if test.name == "vq_scan")
    metrics, uneven = QFontMetrics(window.font()), 0
    for width in range(280, 460, 4):
        cell = QRect(0, 0, width, 50)
        chips = [chip for chip in chips_in(cell, assessment, scan, window.font()) if chip.outcome]
        assert all(cell.contains(chip.area) for chip in chips)
        if len({chip.area.width() for chip in chips}) > 1:
            uneven += 1
            assert all(metrics.horizontalAdvance(chip.label) + 14 <= chip.area.width() for chip in chips)
    assert uneven
