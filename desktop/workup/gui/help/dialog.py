"""The help's own window, which can stay open beside a case."""

from html import escape

from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from workup.gui.help.topics import Topic, topics
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Workup help")
        pages = topics()
        self.contents, self.page = QListWidget(), QTextBrowser()
        self.contents.setAccessibleName("Topics")
        self.contents.addItems([topic.title for topic in pages])
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 30)
        self.contents.currentRowChanged.connect(lambda index: self.page.setHtml(_html(pages[index])))
        self.page.setAccessibleName("Help")
        close = button("Close", on_click=self.reject)
        lay_out(self, column((row(self.contents, (self.page, 1), spacing=16), 1), row(None, close)), 16, 14)
        self.resize(820, 520)

    def show_topic(self, index: int) -> None:
        self.contents.setCurrentRow(index)
        self.show()
        self.raise_()
        self.activateWindow()


def _html(topic: Topic) -> str:
    cell = 'style="padding: 6px 12px 6px 0"'
    rows = "".join(
        f'<tr><td width="30%" {cell}><b>{escape(term)}</b></td><td {cell}>{escape(meaning)}</td></tr>'
        for term, meaning in topic.entries.items()
    )
    return f'<h2>{escape(topic.title)}</h2><p>{escape(topic.lead)}</p><table width="100%">{rows}</table>'
