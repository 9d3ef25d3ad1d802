"""`ingaflow chain`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ingaflow.chains.options import DEPTHS, METHODS, THRESHOLDS, WIDTH, LinkOptions
from ingaflow.cli.options import add_data, add_format, positive

if TYPE_CHECKING:
    import pyarrow as pa


def add_link_options(parser: ArgumentParser, prefix: str = "chain-") -> None:
    """The options of linking, for `link_options`. The prefix keeps them apart from a command's own."""
    usual = LinkOptions()
    group = parser.add_argument_group("linking", "Each has a variable too, such as INGAFLOW_CHAIN_METHOD.")
    group.add_argument(
        f"--{prefix}method",
        dest="chain_method",
        choices=METHODS,
        help="link the same event (the default), or similar words as the paper does",
    )
    group.add_argument(
        f"--{prefix}window-weeks",
        dest="chain_window_weeks",
        type=positive,
        metavar="N",
        help=f"the longest gap between linked pairs (default: {usual.window_weeks})",
    )
    group.add_argument(
        f"--{prefix}threshold",
        dest="chain_threshold",
        type=float,
        metavar="SCORE",
        help=f"the least score (default: {THRESHOLDS['events']}; {THRESHOLDS['paper']} for the paper's method)",
    )
    group.add_argument(
        f"--{prefix}min-words",
        dest="chain_min_words",
        type=positive,
        metavar="N",
        help=f"the fewest words in a cause and in an effect, for the paper's method (default: {usual.min_words})",
    )


def link_options(arguments: Namespace) -> LinkOptions:
    names = ("method", "window_weeks", "threshold", "min_words")
    return LinkOptions.from_environment(**{name: getattr(arguments, f"chain_{name}") for name in names})


def add_dates(parser: ArgumentParser) -> None:
    parser.add_argument("--as-of", metavar="DATE", help="use nothing published later; a day, month or year")
    parser.add_argument("--from", dest="since", metavar="DATE", help="use nothing published earlier")


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="an event to start from, such as 猛暑 or 中国経済の減速"
    )
    parser.add_argument("--pair", metavar="ID", help="start from this pair")
    parser.add_argument("--company", metavar="TEXT", help="start from a company's newest pairs; a code or a name")
    parser.add_argument("--toward", choices=("effects", "causes"), default="effects", help="default: effects")
    add_dates(parser)
    parser.add_argument(
        "--depth",
        type=positive,
        metavar="N",
        help=f"rounds (default: {DEPTHS['events']}; {DEPTHS['paper']} for the paper's method)",
    )
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--width",
        type=positive,
        default=WIDTH,
        metavar="N",
        help=f"links in the first round; each later round has twice as many (default: {WIDTH})",
    )
    size.add_argument("--all", action="store_true", help="keep every link")
    add_link_options(parser, prefix="")
    add_data(parser)
    add_format(parser, "table", "graphml", "svg")


def run(arguments: Namespace) -> None:
    from ingaflow.cli.output import emit
    from ingaflow.query.chain import chain_table

    given = {
        name: getattr(arguments, name) for name in ("pair", "company", "toward", "as_of", "since", "depth", "data")
    }
    text = " ".join(arguments.text)
    rows = chain_table(text, **given, width=None if arguments.all else arguments.width, options=link_options(arguments))
    if arguments.format in ("graphml", "svg"):
        from ingaflow.query.graph import to_graphml, to_svg

        draw = to_svg if arguments.format == "svg" else to_graphml
        sys.stdout.buffer.write(draw(rows, text or arguments.company or arguments.pair, arguments.toward).encode())
    else:
        emit(_outline(rows) if arguments.format == "table" else rows, arguments.format)


def _outline(rows: "pa.Table") -> "pa.Table":
    """Each link under the one that it came from, so that its other sentence stands above it."""
    import pyarrow as pa

    lines: list[dict[str, object]] = []
    shown = set()
    for row in rows.to_pylist():
        if row["sentence_id"] in shown:  # another pair of a sentence above
            row["sentence"] = f"〃 {row['cause']} → {row['subject'] or ''}{row['effect']}"
        shown.add(row["sentence_id"])
        if not lines and row["parent_pair_id"]:
            start = {name.removeprefix("parent_"): value for name, value in row.items() if name.startswith("parent_")}
            lines.append(start | {"depth": "0"})
        lines.append(row | {"depth": f"{'·' * (row['depth'] - 1)}{row['depth']}"})
    names = ("depth", "score", "event", "support", "published_on", "company_name", "sentence")
    return pa.table({name: [line.get(name) for line in lines] for name in names})
