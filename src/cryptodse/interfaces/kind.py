"""A kind of algorithm: those that share a part of the C API."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cryptodse.interfaces.params import Parameter


@dataclass(frozen=True, kw_only=True)
class RunOption:
    """An option of `cryptodse run`.

    A `hex` one gives bytes, a `file` a `UserFile` and a `flag` `True`, for the request. A `size`
    gives a number, or `sets` a workload key. `refusal` follows the name of an algorithm that has
    no use for it.
    """

    name: str
    type: Literal["hex", "file", "flag", "size"]
    help: str
    refusal: str = ""
    sets: Parameter | None = None


@dataclass(frozen=True, kw_only=True)
class Kind:
    """What the algorithms of one kind share, besides their base class and their request.

    Its C is in `folder`, where each of these is optional:

    - `api.h`, its part of `cryptodse.h`;
    - `c/`, the API's functions, which check what is the same for every implementation;
    - `mailbox/requests.h`, the numbers of its requests to a mailbox;
    - `mailbox/host/forward_NAME.h`, which turns calls into those requests, if the
      algorithms' own `mailbox_service` does not;
    - `mailbox/guest/serve_NAME.h`, which serves them. It defines `NAME_REQUESTS`, its cases of the
      guest's `switch`.
    """

    name: str
    folder: Path | None = None
    run_options: tuple[RunOption, ...] = ()
    c_types: tuple[str, ...] = ()  # of its API, for which a caller gives memory

    def declarations(self) -> str:
        return self.files().get("api.h", "")

    def files(self, *subfolder: str) -> dict[str, str]:
        """The C in one of its folders."""
        paths = sorted(self.folder.joinpath(*subfolder).glob("*.[ch]")) if self.folder else []
        return {path.name: path.read_text(encoding="utf-8") for path in paths}

    def mailbox_settings(
        self, served: Mapping[int, Any], linked: Collection[str] | None
    ) -> Mapping[str, int | str]:
        """Macros for both of its halves of a mailbox.

        `served` are its algorithms there, by number. `linked` names the host's functions, or is
        `None` if the host may call any.
        """
        return {}
