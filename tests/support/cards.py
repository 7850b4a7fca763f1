"""Reading Compare's HTML from a page that ran without a browser."""

import re


def html_of(app):
    return "".join(element.proto.body for element in app.get("html"))


def cosines_shown(app):
    return re.findall(r'class="al-value">([^<]+)', html_of(app))
