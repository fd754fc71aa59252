"""The comments in `templates`, each under the name that stands for it there."""

from ruleengine.i18n import msg

COMMENTS = {
    "whole": msg("A small whole game, to change into yours. Text after a `#` is a comment."),
    "watch": msg(
        "Keep `ruleengine check --watch` running on this file, and it reports on each save."
    ),
    "options": msg("Numbers to experiment with. `--set rounds=2` changes one for a single run."),
    "pieces": msg(
        "The things that move. To keep the rows in a spreadsheet, write `from: cards.csv`."
    ),
    "fields": msg(
        "Each column, with the value of any row that leaves it out. One with brackets holds steps."
    ),
    "zones": msg("Where pieces lie, and who can see them. `player.` gives one to each player."),
    "state": msg("The values that change in play, with what they start at."),
    "play": msg("The whole game, from the top."),
    "step_id": msg("With an id, a variant can change just this step."),
    "phases": msg("Named parts of the game, for `play` and other phases to use."),
    "functions": msg("Steps or sums that are needed in more than one place."),
    "endings": msg("Who wins. Each further entry under `rank` breaks ties."),
    "rulebook": msg(
        "What players read, in Markdown. A value in braces follows the rules. It can be a file's "
        "name instead."
    ),
    "differs": msg("A variant says only what differs from the game that it extends."),
    "rules": msg("`ruleengine rules` on this file prints the whole game as it now stands."),
}
