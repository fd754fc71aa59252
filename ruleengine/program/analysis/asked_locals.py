"""What the player who is being asked can be taken to know of the locals around the question."""

from __future__ import annotations

from ruleengine.program.analysis.secrets import OthersSecrets, Secrets, SecretsBeyondCards
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


class AskedLocals:
    """Errs towards saying that a value is unknown. Answers are remembered, so share an instance."""

    def __init__(self, program: Program, sees_cards: bool) -> None:
        """`sees_cards` says that the player sees each piece whose own steps are running."""
        self._program, self._flow = program, ValueFlow(program)
        secrets = Secrets(program, self._flow)
        self.secrets = SecretsBeyondCards(secrets) if sees_cards else secrets
        self._by_holder: dict[tuple[int, frozenset[int]], Secrets] = {}

    def is_unknown(self, routine: int, at: int, slot: int, own: frozenset[int]) -> bool:
        """Whether the local may depend on a secret that is kept from one player.

        `own` are the routine's locals that hold that player, just before `at`.
        """
        if slot in own or slot in self.gathered(routine, at):
            return False
        if (routine, own) not in self._by_holder:
            self._by_holder[routine, own] = OthersSecrets(self.secrets, routine, own)
        local = ex.Local(slot, self._program.routines[routine].locals[slot])
        return self._by_holder[routine, own].is_secret(Use(routine, at, local))

    def gathered(self, routine: int, at: int) -> tuple[int, ...]:
        """For the question of a `choose_some`, its lists of what is left and what is chosen."""
        code = self._program.routines[routine].code
        match code[at]:
            case ins.Ask(
                branches=(
                    ins.Branch(fields=(ins.Field(source=ex.Local(left)),), where=None) as pick,
                    ins.Branch(condition=ex.Compare(">=", ex.Length(ex.Local(chosen)))),
                )
            ) if code[pick.target].origin.role == "support":
                return left, chosen
        return ()

    def hides_caller(self, routine: int) -> bool:
        """Whether a secret may have decided from which of several places the routine was called."""
        sites = self._flow.calls.callers(routine)
        return len(sites) > 1 and any(self.secrets.decides_step(s.routine, s.at) for s in sites)
