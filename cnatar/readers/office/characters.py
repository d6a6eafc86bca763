"""What Office shows but does not store as plain text: symbol fonts and equations."""

import re
from collections import defaultdict

from cnatar.readers.archive import Element

UNKNOWN = "\ufffd"
# The Symbol font draws these for the codes from 0x20 and from 0xA1.
_SYMBOL = dict(
    enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x20)
) | dict(enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA1))
_SYMBOL |= {0xF1: "〉", 0xF2: "∫"}
_WINGDINGS = dict(
    zip(b"JKLlno\xa7\xa8\xd8\xdf\xe0\xe1\xe2\xe7\xe8\xfb\xfc\xfd\xfe", "☺😐☹●■□▪☐➢←→↑↓←→✗✓☒☑", strict=True)
)
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}
_ONE_TERM = re.compile(r".?|[\w.]+|\([^()]*\)")
_FORMS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
}


def shown(text: str, font: str) -> str:
    """The characters that a font draws. A symbol font's codes are stored as they are, or moved up by 0xF000."""
    if (symbols := _FONTS.get(font.lower())) is None:
        return text if text.isascii() else "".join(UNKNOWN if "\uf020" <= c <= "\uf0ff" else c for c in text)
    return "".join(symbols.get(ord(c) & 0xFF, UNKNOWN) if ord(c) >> 8 in (0, 0xF0) and c.strip() else c for c in text)


def equation(element: Element) -> str:
    """On one line, as one would type it: (a+b)/2, x^2, √(n)."""
    written = [(child.tag, equation(child)) for child in element if child.tag != "del"]
    terms = defaultdict(str, {tag: text if _ONE_TERM.fullmatch(text) else f"({text})" for tag, text in written})

    def setting(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{name}")
        return default if found is None else found.get("val", default)

    if element.tag == "t":
        return element.text or ""
    if form := _FORMS.get(element.tag):
        return form.format_map(terms)
    if element.tag == "d":
        inside = setting("sepChr", "|").join(text for tag, text in written if tag == "e")
        return setting("begChr", "(") + inside + setting("endChr", ")")
    if element.tag == "rad":
        return f"{terms['e']}^(1/{terms['deg']})" if terms["deg"] else f"√{terms['e']}"
    if element.tag == "nary":
        limits = "".join(mark + terms[tag] for mark, tag in (("_", "sub"), ("^", "sup")) if terms[tag])
        return f"{setting('chr', '∫')}{limits} {terms['e']}"
    if element.tag == "acc":
        return terms["e"] + setting("chr", "\u0302")
    gap = {"func": " ", "mr": ", ", "m": "; ", "eqArr": "; ", "oMathPara": "\n"}.get(element.tag, "")
    # Without a space, x^k and a following a would read as x^ka.
    spaced = (text + "\0" * (tag in _FORMS) for tag, text in written if text)
    return re.sub(r"\0(?=\w)", " ", gap.join(spaced)).replace("\0", "")
