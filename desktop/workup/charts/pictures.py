"""A plot as a picture, at the size and in the colours that it has now."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPen
from PySide6.QtSvg import QSvgGenerator

from workup.charts.chart import Chart
from workup.formats.files import UnwritableFile, write_atomically

_SHARPNESS = 3
"""Pixels in the picture for each on screen: about 300 to the inch, enough for print."""


def image(chart: Chart) -> QImage:
    picture = QImage(chart.size() * _SHARPNESS, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(_SHARPNESS)
    picture.fill(QColor(chart.colours.card))
    with _thicker_lines(chart), QPainter(picture) as painter:
        chart.render(painter, QPoint())
    return picture


@contextmanager
def _thicker_lines(chart: Chart) -> Iterator[None]:
    """pyqtgraph's pens count in the picture's own pixels, so a sharper picture would have thinner lines."""
    curves = [item for item in chart.view.scene().items() if isinstance(item, pg.PlotCurveItem)]
    pens = [(curve, curve.opts["pen"]) for curve in curves if curve.opts["pen"] is not None]
    for curve, pen in pens:
        thicker = QPen(pen)
        thicker.setWidthF(pen.widthF() * _SHARPNESS)
        curve.setPen(thicker)
    try:
        yield
    finally:
        for curve, pen in pens:
            curve.setPen(pen)


def png(chart: Chart) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image(chart))
    return bytes(buffer.data().data())


def svg(chart: Chart) -> bytes:
    """pyqtgraph's own exporter raises on any plot."""
    buffer, generator = QBuffer(), QSvgGenerator()
    area = QRect(QPoint(), chart.view.viewport().size())
    generator.setOutputDevice(buffer)
    generator.setResolution(chart.logicalDpiX())  # at any other, the axes' labels are out of place
    generator.setSize(area.size())
    generator.setViewBox(area)
    generator.setTitle(chart.accessibleName())
    generator.setDescription(chart.accessibleDescription())
    with QPainter(generator) as painter:
        chart.view.render(painter)
    return bytes(buffer.data().data())


PICTURES = {".png": png, ".svg": svg}


def save_picture(chart: Chart, path: Path) -> None:
    if (encode := PICTURES.get(path.suffix.lower())) is None:
        raise UnwritableFile(f"{path}: The name of a picture must end in {' or '.join(PICTURES)}.")
    write_atomically(path, encode(chart))
