"""Decide a model's rules and witnesses with ABC, within a time limit."""

import time
from collections.abc import Sequence
from pathlib import Path

from cryptodse.synth.abc import BMC, PDR, Answer, can_be_true
from cryptodse.synth.aig import TRUE, Inputs
from cryptodse.toolchain.tools import Toolchain
from cryptodse.verify.formal.model import Goal, Model
from cryptodse.verify.formal.monitor import Rule

_FIRST_TRY_SECONDS = 1


class Search:
    """An answer's stimulus breaks the rule itself, on the whole circuit, in its last cycle."""

    def __init__(self, tools: Toolchain, folder: Path, model: Model) -> None:
        self._tools, self._folder, self._model, self._aig = tools, folder, model, model.aig
        self._known = TRUE  # the lemmas, once they are proved

    def rules(self, rules: Sequence[Rule], seconds: float) -> dict[Rule, Answer]:
        """Each gets an even share of the time, and what the easy ones leave goes to the rest."""
        end = time.monotonic() + seconds
        self._prove_lemmas(seconds / 4)
        answers = dict.fromkeys(rules, Answer())
        for attempt, portion in ((self._prove, 0.5), (self._prove, 0.75), (self._refute, 1)):
            left = [rule for rule in rules if not answers[rule].is_decided]
            for done, rule in enumerate(left):
                share = (end - time.monotonic()) / (len(left) - done)
                answers[rule] = attempt(self._model.goals[rule], portion * share)
        return answers

    def witnesses(self, seconds: float) -> dict[Rule, Answer]:
        end = time.monotonic() + seconds
        answers = {}
        for rule, happens in self._model.witnesses.items():
            share = (end - time.monotonic()) / (len(self._model.witnesses) - len(answers))
            brief = min(_FIRST_TRY_SECONDS, share / 4)
            for engine, limit in ((PDR, brief), (BMC, share / 2), (PDR, share / 4)):
                answers[rule] = self._ask(happens, engine, limit)
                if answers[rule].is_decided:
                    break
        return answers

    def _prove_lemmas(self, seconds: float) -> None:
        """By induction: in the first cycle that breaks one, all have held until then."""
        aig, lemmas, end = self._aig, self._model.lemmas, time.monotonic() + seconds
        while lemmas:
            holds = aig.all(lemmas)
            answer = self._first_time(holds ^ 1, aig.always(holds), end - time.monotonic())
            if answer.never:
                self._known = aig.always(holds)
            if answer.stimulus is None:
                return
            final = aig.simulate(answer.stimulus, lemmas)[-1]
            lemmas = [lemma for lemma, value in zip(lemmas, final, strict=True) if value]

    def _prove(self, goal: Goal, seconds: float) -> Answer:
        aig, known, end = self._aig, self._known, time.monotonic() + seconds
        answer = self._first_time(aig.both(goal.suspect, known), known, seconds)
        if answer.stimulus is None or aig.simulate(answer.stimulus, [goal.broken])[-1] == [1]:
            return answer
        return self._first_time(aig.both(goal.broken, known), known, end - time.monotonic())

    def _refute(self, goal: Goal, seconds: float) -> Answer:
        return self._ask(goal.broken, BMC, seconds)

    def _first_time(self, violation: int, known_before: int, seconds: float) -> Answer:
        """Whether `violation` can be true, given what is known of the cycle before its first.

        ABC is asked about that earlier cycle, with more inputs for the one that follows. "The
        payload changes" is then a matter of the control state, and not of each bit.
        """
        aig = self._aig
        nodes = aig.cone([violation], through_latches=False)
        later = {node: aig.input() for node in aig.inputs_among(nodes)}
        following = {node: aig.latches[node] for node in nodes if node in aig.latches}
        (ahead,) = aig.substituted([violation], later | following)
        at_once = aig.both(self._model.first_cycle, violation)
        answer = self._ask(aig.any([at_once, aig.both(known_before, ahead)]), PDR, seconds)
        if answer.stimulus is None or aig.simulate(answer.stimulus, [at_once])[-1] == [1]:
            return answer
        last: Inputs = {node: answer.stimulus[-1].get(copy, 0) for node, copy in later.items()}
        return Answer(stimulus=[*answer.stimulus, last])

    def _ask(self, signal: int, engine: str, seconds: float) -> Answer:
        cut = self._model.datapath
        return can_be_true(self._tools, self._folder, self._aig, signal, engine, seconds, cut)
