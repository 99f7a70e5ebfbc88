"""The words that a reader sees in a piece of a page, less all that Doxygen adds by itself."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from mapdiff.declarations.model import TextLink
from mapdiff.doxygen.parse.markup import classes_of, text_of, with_class

_ADDED_CLASS = re.compile(
    r"definition|reference|dynheader|dyncontent|ttc|lineno|toc|reflist|obfuscator|compoundTemplParams"
    r"|memberdecls|fieldtable|mlabels|ingroups|permalink"
)
_NO_TEXT = ("script", "style", "map", "nav", "head")
_INLINE = {"a", "b", "code", "em", "i", "span", "strong", "sub", "sup", "tt", "u", "s", "del", "ins", "small", "kbd"}
_OWN_SENTENCE = r"(?:Reimplemented (?:from|in)|Implements|Implemented in|References|Referenced by) $"
_FORMULA = r"(?:^|/)form_\d"
_DIAGRAM_CLASSES = ("dotgraph", "mscgraph", "diagraph", "plantumlgraph")
LEADS_TO = " (→ "
"""In a changed text, it follows a link that differs and comes before its target."""
DIAGRAM = "[diagram]"
_LINK = "\0([^\0]*)\0([^\0]*)\0"
"""It follows a link within the docs, and holds its words and its address. No parsed page has that character."""
_COLON = "\ue000"
"""Stands in for the colon after a label, such as a parameter's name, which the page shows by its layout."""


def _is_own_sentence(paragraph: etree._Element) -> bool:
    """Tells whether it is one such as "Reimplemented from Base.", in any language.

    Doxygen starts those and a brief description on a line of their own, but ends only the latter with a space.
    """
    if not len(paragraph) or any(each.get("class") not in ("el", "elRef") for each in paragraph):
        return False
    if any(re.search(r"#l\d{5,9}$", each.get("href", "")) for each in paragraph):
        return True  # Only Doxygen links to a line of a listing.
    before, parent = paragraph.getprevious(), paragraph.getparent()
    gap = before.tail if before is not None else parent.text if parent is not None else ""
    if (gap or "").replace("\r", "").endswith(("\n\n", " \n")) and not (paragraph[-1].tail or "").endswith(" "):
        return True
    # A minifier takes out the line breaks, and then only the English words are known.
    is_only_a_list = all(len((each.tail or "").split()) <= 2 for each in paragraph)
    return is_only_a_list and not gap and bool(re.match(_OWN_SENTENCE, paragraph.text or ""))


def _is_added(element: etree._Element) -> bool:
    tag, classes = element.tag, classes_of(element)
    if tag in _NO_TEXT or (classes and _ADDED_CLASS.fullmatch(classes[0])) or "examples" in classes:
        return True
    if tag == "span":  # Before 1.9.3, what hides a mail address has no class.
        return element.text == ".nosp@m."
    if tag == "a":  # "More..." is the one link to an anchor in these docs that has no class.
        return not classes and bool(re.fullmatch(r"[^:#]*#(?:_?details|g?a?[0-9a-f]{32})", element.get("href", "")))
    if tag == "h3":  # Before 1.9.2, a class's template head.
        return (element.text or "").startswith("template<")
    if tag == "dl" and not classes:  # The examples, before 1.8.14.
        return "-example." in "".join(each.get("href", "") for each in element.iterfind("dd/a[1]"))
    return tag == "p" and _is_own_sentence(element)


def _added(root: etree._Element) -> list[etree._Element]:
    """Finds all that Doxygen adds. That includes a member's own code, which INLINE_SOURCES puts after its text."""
    found = list(filter(_is_added, root.iter(etree.Element)))
    if "memdoc" in classes_of(root):
        last = next((each for each in root.iterchildren(etree.Element, reversed=True) if not _is_added(each)), None)
        if last is not None and "fragment" in classes_of(last) and with_class(last, "span", "lineno"):
            found.append(last)
    return found


def _is_in_diagram(picture: etree._Element) -> bool:
    """Tells whether Doxygen had it drawn from the author's description."""
    return any(each.get("class") in _DIAGRAM_CLASSES for each in picture.iterancestors("div"))


def _address(link: etree._Element) -> str:
    """Gives where a link leads, unless that is its words, nobody can click it, or it is in code or of a tag file."""
    href, classes, shown = link.get("href", ""), link.get("class", ""), text_of(link)
    if href.removeprefix("mailto:") in ("", "#", shown) or classes not in ("", "el"):
        return ""
    if "://" in href:
        return "" if classes else f" ({href})"
    return f"\0{shown}\0{href}\0" if shown or len(link) else ""


def _target(element: etree._Element) -> str:
    """Tells what the author gave as a picture, or where a link leads."""
    if element.tag == "a":
        return _address(element)
    source = element.get("src") or element.get("data", "")
    if _is_in_diagram(element):
        # Older Doxygens number the diagrams of all pages. Newer ones name each by a hash, which is kept as its target.
        return f" {DIAGRAM}" + "".join(f"\0\0{each[:8]}\0" for each in re.findall("[0-9a-f]{32}", source)) + " "
    return f" {element.get('alt', '')} " if re.search(_FORMULA, source) else f" [{source.rpartition('../')[2]}] "


def _pieces(root: etree._Element) -> Iterator[str]:
    added, diagrams = set(_added(root)), set(filter(_is_in_diagram, root.iter("img", "object", "iframe")))
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, each in walk:
        gap = "" if not isinstance(each.tag, str) or each.tag in _INLINE else " "
        if event != "start":
            is_label = each.tag == "dt" or each.get("class") == "paramname"
            ending = _target(each) if each.tag in ("a", "img", "object") or each in diagrams else _COLON * is_label
            yield f"{'' if each in added else ending}{gap}{each.tail or ''}"
        elif each in added or each in diagrams:  # A frame holds only words for browsers that show none.
            walk.skip_subtree()
        else:
            yield gap + (each.text or "")


def linked_words(elements: Iterable[etree._Element]) -> str:
    """Gives the words on one line, with the addresses that `split_links` takes out again."""
    text = "".join(piece for root in elements for piece in _pieces(root))
    return re.sub(f":? ?(?:{_LINK} ?)?{_COLON}", ":", " ".join(text.split()))


def split_links(linked: str) -> tuple[str, tuple[TextLink, ...]]:
    """Takes apart what `linked_words` gave."""
    text, *rest = re.split(_LINK, linked)
    links = []
    for words, href, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        links.append(TextLink(words.strip(), href, len(text) - text.endswith(" ")))
        text += after if text[-1:].strip() else after.lstrip()
    return text.rstrip(), tuple(links)


def seen_words(elements: Iterable[etree._Element]) -> str:
    return split_links(linked_words(elements))[0]


def joined(brief: str, details: str) -> str:
    """The details mostly repeat the brief description, with a full stop that it may lack."""
    is_repeated = split_links(details)[0].startswith(split_links(brief)[0].rstrip("."))
    return details if is_repeated else f"{brief} {details}".strip()
