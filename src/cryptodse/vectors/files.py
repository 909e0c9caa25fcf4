"""Find the files that `--vectors` means, and read their cases in whichever format they have."""

import re
from pathlib import Path

from cryptodse.errors import UsageError
from cryptodse.files import read_text
from cryptodse.interfaces.algorithm import Algorithm
from cryptodse.vectors.acvp_file import AcvpFile, acvp_cases
from cryptodse.vectors.cases import Case, VectorReader
from cryptodse.vectors.rsp import read_records

MAX_FILE_BYTES = 64 << 20
# The names in NIST's folders of ACVP vectors.
_PROMPT, _EXPECTED, _BOTH = "prompt.json", "expectedResults.json", "internalProjection.json"
# A response file may start with a bracket too, as in [ENCRYPT].
_JSON = re.compile(r"\s*(\[\s*)?\{")


def read_cases(algorithm: Algorithm, path: Path, expected: Path | None = None) -> list[Case]:
    """`expected` holds the answers to an ACVP prompt."""
    if not isinstance(algorithm, VectorReader):
        raise UsageError(f"{algorithm.name} has no vector format")
    try:
        if path.is_dir():
            path = _file_in(path)
        if expected is None and path.name == _PROMPT and path.with_name(_EXPECTED).exists():
            expected = path.with_name(_EXPECTED)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    text = read_text(path, MAX_FILE_BYTES)
    if not _JSON.match(text):
        if expected:
            raise UsageError(
                f"{path} is not an ACVP prompt in JSON, so {expected} cannot answer it"
            )
        return list(algorithm.cases(read_records(path, text)))
    answers = AcvpFile(expected, read_text(expected, MAX_FILE_BYTES)) if expected else None
    return list(acvp_cases(algorithm, AcvpFile(path, text), answers))


def _file_in(folder: Path) -> Path:
    for name in (_BOTH, _PROMPT):
        if (folder / name).exists():
            return folder / name
    raise UsageError(f"{folder} is a folder with no {_BOTH} or {_PROMPT}; name a file")
