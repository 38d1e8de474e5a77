"""Write a set of files into a folder, all or nothing, and lose nothing that its owner put there.

A record in the folder has the checksum of each file that was written. Only a file that still has
its checksum is replaced or removed.
"""

import hashlib
import shutil
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from regviz.core.checks import InputError, listing

SITE_RECORD, QUIZ_RECORD = "regviz-published.txt", "regviz-quiz.txt"


@dataclass(frozen=True)
class Folder:
    """Where a command writes."""

    path: Path
    record: str  # the name of the record, which differs for each command
    unrecorded: Collection[str] = ()  # files of regviz that cannot be checked, and are backed up

    def check(self, names: Collection[str]) -> None:
        """Raise InputError if writing these files would lose someone's work."""
        replaceable = {*self._unchanged(), *self.unrecorded}
        paths = (self.path / name for name in names if name not in replaceable)
        taken = [path.name for path in paths if path.exists() and not _is_blank(path)]
        if taken:
            raise InputError(
                f"Your work would be lost, because you have edited or saved {listing(taken, 8)} in "
                f"{self.path}. Move that work away, or choose another folder."
            )

    def write(self, files: Mapping[str, bytes]) -> list[str]:
        """Replace the last set of files by these. Returns sentences about the other changes."""
        self.check(files)
        self.path.mkdir(parents=True, exist_ok=True)
        old, recorded = self._unchanged(), {line.partition("  ")[2] for line in self._lines()}
        lines = [_line(name, content) for name, content in files.items()]
        with tempfile.TemporaryDirectory(prefix=".regviz-", dir=self.path) as temporary:
            aside = Path(temporary)
            for name, content in files.items():
                (aside / name).write_bytes(content)
            # While files are moved, the record has both versions, so a stop can be recovered from.
            (aside / ".both").write_text("\n".join([*self._lines(), *lines]), "utf-8")
            (aside / ".new").write_text("\n".join(lines), "utf-8")
            report = self._back_up()
            removed = sorted({*old, *self.unrecorded} - files.keys())
            try:
                (aside / ".both").replace(self.path / self.record)
                for name in files:
                    (aside / name).replace(self.path / name)
                for name in removed:
                    (self.path / name).unlink()
                (aside / ".new").replace(self.path / self.record)
            except (OSError, KeyboardInterrupt) as error:
                raise PartlyWrittenError(str(error) or "The command was stopped") from error
        if removed:
            report.append(f"Removed, since no longer needed: {', '.join(removed)}")
        if kept := sorted(name for name in recorded - files.keys() if (self.path / name).is_file()):
            report.append(f"No longer needed, but kept since you edited them: {', '.join(kept)}")
        return report

    def _lines(self) -> list[str]:
        record = self.path / self.record
        return record.read_text("utf-8", "replace").splitlines() if record.exists() else []

    def _unchanged(self) -> set[str]:
        lines = set(self._lines())
        names = {line.partition("  ")[2] for line in lines}
        found = (path for path in self.path.glob("*") if path.name in names and path.is_file())
        return {path.name for path in found if _line(path.name, path.read_bytes()) in lines}

    def _back_up(self) -> list[str]:
        """The copies go beside the folder, since all that is in it may be made public."""
        if not self.unrecorded:
            return []
        whole = self.path.resolve()
        backup = tempfile.mkdtemp(prefix=f"{whole.name}-backup-", dir=whole.parent)
        for name in self.unrecorded:
            shutil.copy2(whole / name, backup)
        return [
            "regviz cannot tell whether you edited the earlier pages, so it copied them to "
            f"{backup}. If you did not, delete that folder."
        ]


class PartlyWrittenError(Exception):
    """Some files are new, and some are old."""

    def __str__(self) -> str:
        return f"{self.args[0]}. Only some of the files were replaced. Run the command again."


def _is_blank(path: Path) -> bool:
    return path.is_file() and not path.read_bytes().strip()


def _line(name: str, content: bytes) -> str:
    """Git on Windows changes line ends, which is not an edit."""
    checksum = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    return f"{checksum}  {name}"
