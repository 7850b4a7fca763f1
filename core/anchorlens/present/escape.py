"""The one place where users' text is made safe to show."""

import html
import re
import unicodedata

# Streamlit finds links, emoji codes and arrows after it has undone escapes, so a word joiner parts them.
_AUTOMATIC = re.compile(r":(?=[\w/+-])|(?<=www)(?=\.)|(?=@)|-(?=[->])|<(?=-)|[<>~](?==)", re.IGNORECASE)


def isolated(text: str) -> str:
    """Right-to-left text, fenced so that it does not reorder the words and numbers around it."""
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        return f"\u2068{text}\u2069"
    return text


def for_html(text: str) -> str:
    return html.escape(text)


def for_plotly(text: str) -> str:
    """Plotly reads some HTML, knows few named entities, and hands text between dollar signs to MathJax."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def for_markdown(text: str) -> str:
    parted = _AUTOMATIC.sub("\\g<0>\u2060", " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", parted)
