"""What the build asks of a lesson's process, and what comes back.

Nothing here knows a line number in a file or a word of prose, so editing those reruns nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

MOST_TEXT = 1_000_000  # characters that one cell may print
MOST_RICH = 20_000_000  # bytes of figures, images and HTML from one cell, or from one explorer
MOST_SETTINGS = 2_000

# The files in a job's folder.
JOB, OUTCOME, INPUTS, PROGRESS, CRASH, PRINTED = "job", "outcome", "inputs", "progress", "crash", "printed"


@dataclass(frozen=True)
class RunCell:
    source: str
    may_raise: bool = False


@dataclass(frozen=True)
class Evaluate:
    expression: str
    is_assertion: bool


@dataclass(frozen=True)
class TryExercise:
    starter: str
    solution: str
    check: str


Step = RunCell | Evaluate | TryExercise


@dataclass(frozen=True)
class Job:
    root: str
    folder: str
    steps: tuple[Step, ...]
    timeout: float
    environ: Mapping[str, str]
    # How many processes an explorer may share its settings among.
    cores: int = 1
    # Set in a replay, which runs the lesson only to sweep the explorer with this number.
    explorer: int | None = None


@dataclass(frozen=True)
class Output:
    """`kind` is `stdout`, `stderr`, `result`, `error`, `html`, `markdown` or `latex`."""

    kind: str
    text: str


Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Image:
    """`box` is x, y, width and height in CSS pixels, or in points for a figure's SVG."""

    suffix: str
    data: bytes
    box: Box | None = None
    # Drawn by matplotlib. Such an SVG lacks its outer element, so that frames can share one box.
    figure: bool = False
    # Whether the dark theme may swap light for dark without changing what the picture says.
    invertible: bool = False
    background: str = "#fff"
    alt: str = ""


@dataclass(frozen=True)
class Control:
    """`kind` is `slider`, `dropdown` or `checkbox`."""

    kind: str
    name: str
    labels: tuple[str, ...]
    default: int


Frame = tuple[Output | Image, ...]


@dataclass(frozen=True)
class Explorer:
    """One frame for each setting, with the last control changing fastest."""

    controls: tuple[Control, ...]
    frames: tuple[Frame, ...]
    default: int


Shown = Output | Image | Explorer


@dataclass(frozen=True)
class Call:
    """One entry of a traceback, in the `cell`-th cell that ran or else in `file`."""

    cell: int
    file: str
    line: int
    function: str
    source: str


@dataclass(frozen=True)
class Failure:
    cause: str
    calls: tuple[Call, ...] = ()
    detail: str = ""


@dataclass(frozen=True)
class CellResult:
    outputs: tuple[Shown, ...]
    # The names that the cell bound, each with what it imported under that name, if anything.
    binds: Mapping[str, str]
    raised: bool = False
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Value:
    """A number's digits, or `True` or `False`, or else why there is no value."""

    text: str = ""
    error: str = ""


@dataclass(frozen=True)
class ExerciseResult:
    starter_passes: bool
    # Empty if the solution passes. `blame` is the cell, `code` or `check`, and the line at fault.
    solution_error: str
    blame: tuple[str, int]
    binds: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # Each module imported by the exercise or by the course's own code, with its file.
    imports: Mapping[str, str] = field(default_factory=dict)


StepResult = CellResult | Value | ExerciseResult


@dataclass(frozen=True)
class Outcome:
    """The results of the steps that finished and, if one did not, its number and why."""

    results: tuple[StepResult, ...] = ()
    failure: Failure | None = None
    failed_step: int = 0
