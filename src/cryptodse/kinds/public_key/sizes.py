"""The lengths that a public-key algorithm's calls take and give."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Sizes:
    """In bytes. What does not apply is 0."""

    private: int
    public: int
    signature: int = 0
    shared: int = 0
    digest: int = 0
    most_salt: int = 0
