"""`LmsState` is the one way into state.db. It has a part for each kind of thing stored there."""

from pathlib import Path
from typing import Self

from .database import Database
from .links import Links
from .lms_marks import LmsMarks
from .platforms import Platforms
from .single_use import Invitations, Nonces
from .students import Students
from .uploads import Uploads

FILE = "state.db"


class LmsState:
    def __init__(self, folder: Path) -> None:
        """Open the state in the service's folder. Create or migrate its file, if need be."""
        database = Database(folder / FILE)
        self.links = Links(database)
        self.students = Students(database)
        self.marks = LmsMarks(database)
        self.uploads = Uploads(database)
        self.platforms = Platforms(database)
        self.nonces = Nonces(database)
        self.invitations = Invitations(database)

    @classmethod
    def if_exists(cls, folder: Path) -> Self | None:
        """Open the state, or return None if the course has never been served to an LMS."""
        return cls(folder) if (folder / FILE).exists() else None
