"""Plots and other painting as SVG or PNG. A plot keeps the size and the colours that it has on screen."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator

from workup.charts.chart import Chart
from workup.formats.files import UnwritableFile, write_atomically

_SHARPNESS = 3
"""Pixels in the picture for each on screen: about 300 to the inch, enough for print."""


def svg_bytes(
    size: QSizeF, dpi: int, title: str, description: str, paint: Callable[[QPainter], None]
) -> bytes:
    """What `paint` draws, as the bytes of an SVG file."""
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(dpi)
    generator.setSize(size.toSize())
    generator.setViewBox(QRectF(QPointF(), size))
    generator.setTitle(title)
    generator.setDescription(description)
    with QPainter(generator) as painter:
        paint(painter)
    return bytes(buffer.data().data())


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def image(chart: Chart) -> QImage:
    picture = QImage(chart.size() * _SHARPNESS, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(_SHARPNESS)
    picture.fill(QColor(chart.colours.card))
    with QPainter(picture) as painter:
        chart.view.render(painter, chart.rect())
    return picture


def png(chart: Chart) -> bytes:
    return png_bytes(image(chart))


def svg(chart: Chart) -> bytes:
    """Painted through Qt, because pyqtgraph's own SVG exporter raises on any plot."""
    size = chart.view.viewport().size().toSizeF()
    dpi = chart.logicalDpiX()  # at any other, the axes' labels are out of place
    content = svg_bytes(size, dpi, chart.accessibleName(), chart.accessibleDescription(), chart.view.render)
    # In a PDF, Qt's SVG renderer outlines a path that has no stroke, unless its width is 0 too.
    return re.sub(rb'(<g [^<>]*stroke="none")', rb'\1 stroke-width="0"', content)


PICTURES = {".png": png, ".svg": svg}


def save_picture(chart: Chart, path: Path) -> None:
    if (encode := PICTURES.get(path.suffix.lower())) is None:
        raise UnwritableFile(f"{path}: The name of a picture must end in {' or '.join(PICTURES)}.")
    write_atomically(path, encode(chart))
