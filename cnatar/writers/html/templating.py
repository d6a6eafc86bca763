"""Filling templates. Every value is escaped, and a page may run its own script and nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from cnatar.writers.escapes import visible_lines


def render(template: str, *, script: str | Sequence[str] = (), package: str = "cnatar.writers", **values: Any) -> str:
    """`script` names the files that make up the page's one script. `package` may add templates to the writers'."""
    templates = _templates(package)
    names = [script] if isinstance(script, str) else script
    code = "".join(_source(templates, name) for name in names)
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return templates.get_template(template).render(values, script=Markup(code), script_hash=digest)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@cache
def _templates(package: str) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("cnatar.writers")]),
        autoescape=True,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals["source"] = lambda name: _source(templates, name)
    templates.filters["plural"] = plural
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates


def _without_controls(value: Any) -> Any:
    if isinstance(value, Markup):
        return Markup(visible_lines(str(value)))
    return visible_lines(value) if isinstance(value, str) else value


@cache
def _source(templates: jinja2.Environment, name: str) -> str:
    assert templates.loader
    return templates.loader.get_source(templates, name)[0].replace("\r\n", "\n")
