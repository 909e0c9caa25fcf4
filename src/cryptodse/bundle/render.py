"""Fill in a bundle's templates."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_ENVIRONMENT = Environment(
    loader=PackageLoader("cryptodse.bundle"), undefined=StrictUndefined, trim_blocks=True
)


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(f"{template}.jinja").render(values)
