"""What can go wrong with a journal."""

from pathlib import Path

from props.errors import PfahlerError


class DamagedJournalError(PfahlerError):
    """A journal cannot be read, or lacks something that it once had."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged or cut off ({cause}), and has been left as it is. `pfahler restore` goes on "
            "from the most that can be saved; `pfahler hub GAME --fresh` starts a new round."
        )


class StorageError(PfahlerError):
    """The disk refused a write. Nothing of it counts, and nobody may be told that it does."""

    @classmethod
    def writing(cls, path: Path, cause: object) -> "StorageError":
        return cls(f"{path} cannot be written ({cause}). Free some space on its disk, or check its rights.")
