"""The rules of a page's style sheets that strike text out or raise it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

STRUCK = re.compile(r"text-decoration(-line)?\s*:[^;]{0,60}line-through", re.IGNORECASE)
RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_PLAIN_SELECTOR = re.compile(r"[\w.#>\s-]+")
_MOST_RULES = 1_000

Names = frozenset[str]  # a tag, ".class" and "#id"


def names_of(tag: str, attributes: Mapping[str, str]) -> Names:
    classes = (f".{name}" for name in attributes.get("class", "").split())
    return frozenset((tag, f"#{attributes.get('id', '')}", *classes))


class Sheet:
    """Selectors of tags, classes, ids and ancestors. Those that depend on a state are left out."""

    def __init__(self) -> None:
        self._rules: defaultdict[str, list[tuple[list[Names], str]]] = defaultdict(list)

    def add(self, css: str) -> None:
        if not (STRUCK.search(css) or RAISED.search(css)):
            return
        import tinycss2

        for rule in tinycss2.parse_stylesheet(css, skip_comments=True):
            style = tinycss2.serialize(rule.content) if rule.type == "qualified-rule" else ""
            if STRUCK.search(style) or RAISED.search(style):
                for selector in tinycss2.serialize(rule.prelude).split(","):
                    parts = selector.replace(">", " ").split()
                    steps = [frozenset(re.findall(r"[.#]?[\w-]+", part)) for part in parts]
                    if steps and all(steps) and _PLAIN_SELECTOR.fullmatch(selector):
                        self._rules[min(steps[-1])].append((steps, style))

    def style(self, names: Names, ancestors: Sequence[Names]) -> str:
        """The declarations that apply to an element."""
        styles = []
        for name in names & self._rules.keys():
            for steps, style in self._rules[name][:_MOST_RULES]:
                above = iter(ancestors)
                if steps[-1] <= names and all(any(s <= one for one in above) for s in steps[:-1]):
                    styles.append(style)
        return ";".join(styles)
