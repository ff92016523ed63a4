"""Finds an exercise's title, which is the last heading, or bold lead-in, above its answer."""

import re

NAMED = "Exercise|Question|Problem|Task|Part|In your own words"
TITLE = re.compile(rf"^(?:#{{1,6}} +(.+)|\*\*((?:{NAMED})\b.*?)\*\*)", re.MULTILINE)
CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def title_in(prose: str) -> str | None:
    if not (found := TITLE.findall(CODE.sub("", prose))):
        return None
    title = re.sub(r"^Exercise: |\([\d.]+ (?:points?|marks?)\)|[*`]", "", "".join(found[-1]))
    title = title.strip(" :.#")
    return title[:1].upper() + title[1:]
