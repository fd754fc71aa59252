"""Whether the strength table finds an overpowered piece and a useless one that were planted.

python benchmarks/planted.py [--seeds 10] [--first-seed 1] [--jobs 2] [--verbose] [VARIANT...]

It plays only the table's games, with the bots and the time that a default report gives them.
"""

import argparse
from pathlib import Path

from ruleengine.definition import read_game
from ruleengine.lab.measuring.teams import no_teams
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.batches import Workers, processes
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.report.plan import ReportPlan
from ruleengine.lab.strength.experiments import PieceStrength, measure_strength, usual_count
from ruleengine.loading import build

PLANTED = {
    "king_1": ("drunken", "novice"),
    "king_2": ("baji", "taichi"),
    "hedgehog_1": ("rest", "scout"),
    "hedgehog_2": ("ambush", "yawn"),
    "cove_1": ("pearl_king", "driftwood"),
    "cove_2": ("tavern", "navigator"),
}
"""The strong piece and the useless one of each variant in the folder `planted`."""


def table(variant: str, seed: int, workers: Workers) -> list[PieceStrength]:
    document = read_game(Path(__file__).with_suffix("") / f"{variant}.yaml")
    counts = build(document).rules["players"]
    games = [build(document, players) for players in range(counts["min"], counts["max"] + 1)]
    # Naming the default bots skips their check against search, and the other counts' trainings.
    run, request, at = Run(seed, workers=workers), Request(bots="trained"), usual_count(games)
    plan, teams = ReportPlan(run, games, request), no_teams(games[at].players)
    seconds = plan.seconds_for("strength")
    return measure_strength(run, plan.costs[at], plan.skill, teams, request, seconds)[0]


def describe(piece: PieceStrength) -> str:
    value, low, high = (100 * n for n in (piece.effect.value, piece.effect.low, piece.effect.high))
    return f"{piece.id} {value:+.1f} ({low:+.1f} to {high:+.1f}) {piece.verdict}"


def is_found(variant: str, seed: int, workers: Workers, is_verbose: bool) -> bool:
    pieces, (strong, useless) = table(variant, seed, workers), PLANTED[variant]
    flagged = [piece.id for piece in pieces if piece.verdict in ("dead", "weak")]
    found = pieces[0].id == strong and useless in flagged
    shown = pieces if is_verbose else [p for p in pieces if p in pieces[:2] or p.id == useless]
    print(f"{variant}, seed {seed}: {'found' if found else 'not found'}")
    for piece in shown:
        print(f"  {describe(piece)}, from {piece.effect.games:,} games", flush=True)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", metavar="VARIANT", help=", ".join(PLANTED))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--verbose", action="store_true", help="print every row")
    arguments = parser.parse_args()
    if unknown := set(arguments.variants) - set(PLANTED):
        parser.error(f"there is no variant {min(unknown)}")
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    with processes(arguments.jobs) as workers:
        found = {
            variant: sum(is_found(variant, seed, workers, arguments.verbose) for seed in seeds)
            for variant in arguments.variants or PLANTED
        }
    for variant, count in found.items():
        print(f"{variant}: both found on {count} of {len(seeds)} seeds")


if __name__ == "__main__":
    main()
