"""Finds an exercise's title, which is the last heading, or bold lead-in, above its answer."""

import re

from autograder.course.titles import CODE

NAMED = "Exercise|Question|Problem|Task|Part|In your own words"
TITLE = re.compile(rf"^(?:#{{1,6}} +(.+)|\*\*((?:{NAMED})\b.*?)\*\*)", re.MULTILINE)


def title_in(prose: str) -> str | None:
    if not (found := TITLE.findall(CODE.sub("", prose))):
        return None
    title = re.sub(r"^Exercise: |\([\d.]+ (?:points?|marks?)\)|[*`]", "", "".join(found[-1]))
    title = title.strip(" :.#")
    return title[:1].upper() + title[1:]
