"""Show a student's figure in the feedback, beside the data that it should show."""

import re
from typing import Any

PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/=]{1,600000}")  # in base64
YOURS, WANTED = "The figure that you drew", "The data that it should show"


def is_picture(value: Any) -> bool:
    return isinstance(value, str) and bool(PNG.fullmatch(value))


def pictures_html(yours: str, wanted: str = "") -> str:
    figures = [
        f'<figure><img alt="{caption}" src="data:image/png;base64,{png}">'
        f"<figcaption>{caption}</figcaption></figure>"
        for caption, png in [(YOURS, yours), (WANTED, wanted)]
        if png
    ]
    return f'<div class="figures">{"".join(figures)}</div>'
