"""Decides who moves the robot: one claim at a time, handed over through standing."""

from collections import deque
from dataclasses import dataclass

from dog_model.allowance import Allowance

GAITS = {"velocity": "trot", "path": "trot", "learn": "trot", "crawl": "crawl"}
"""The gait that carries out each mode."""

_LONGEST_WAIT = 75
"""Heartbeats for which a claim may wait for the robot to stand."""
_REFUSALS = {
    "disarmed": "the robot is disarmed; call arm first",
    "sitting": "the robot is sitting down; call stand first",
    "seated": "the robot is seated; call stand first",
}


@dataclass
class _Claim:
    id: int
    mode: str
    granted: bool = False
    silence: int = 0
    waited: int = 0


class Arbiter:
    """The newest claim wins. Time is counted in heartbeats, so a stalled process blames no one."""

    def __init__(self, patience: int) -> None:
        """A claim or a driver that is silent for `patience` heartbeats counts as dead."""
        self.gait = ""
        """Who has the joints; empty until the driver is heard."""
        self.ended: deque[tuple[int, str]] = deque(maxlen=16)
        """The latest claims that are over, each with the reason."""
        self.terrain = False
        """Whether the driver or a mapper has given a height map."""
        self._patience = patience
        self._allowance: Allowance | None = None
        self._claim: _Claim | None = None
        self._phase, self._refusal, self._still = "", "", False
        self._driver_silence = 0
        self._trot_veto = ""

    @property
    def granted(self) -> int:
        """The claim that moves the robot, or 0."""
        return self._claim.id if self._claim and self._claim.granted else 0

    @property
    def mode(self) -> str:
        if self._phase != "ready":
            return self._phase
        if self._claim and self._claim.granted:
            return self._claim.mode
        return "idle" if self._still else "stopping"

    def hear_claim(self, id: int, mode: str, held: bool) -> None:
        if self._claim and self._claim.id == id:
            self._claim.silence = 0
            if not held:
                self._end("released")
        elif held and mode in GAITS and all(id != ended for ended, _ in self.ended):
            if refusal := self._objection(mode):  # What can't be granted disturbs no one.
                self.ended.append((id, refusal))
            else:
                self._end(f"the robot was taken over for {mode}")
                self._claim = _Claim(id, mode)
        self._decide()

    def hear_driver(self, phase: str, reason: str, still: bool, gait: str) -> None:
        """It counts once the driver has also said what it allows."""
        if self._allowance is None:
            return
        self._phase, self._still, self._driver_silence = phase, still, 0
        self._refusal = f"the robot is stopped: {reason}" if reason else _REFUSALS.get(phase, "")
        self.gait = self.gait or gait
        self._decide()

    def hear_allowance(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self.terrain |= allowance.terrain
        self._decide()

    def hear_veto(self, reason: str) -> None:
        """Why the robot must not trot where it is; empty on level ground."""
        self._trot_veto = reason
        self._decide()

    def beat(self) -> None:
        self._driver_silence += 1
        if self._phase and self._driver_silence > self._patience:
            self._phase, self._refusal = "stopped", "the driver is silent"
        if claim := self._claim:
            claim.silence += 1
            claim.waited += not claim.granted
            if claim.silence > self._patience:
                self._end("its node fell silent")
            elif claim.waited > _LONGEST_WAIT:
                self._end("the robot did not come to a stand")
        self._decide()

    def _objection(self, mode: str) -> str:
        allowance = self._allowance or Allowance()
        if barred := {"crawl": allowance.no_crawl, "learn": allowance.no_learning}.get(mode):
            return f"this robot can't {mode}: {barred}"
        return self._refusal or (self._trot_veto if GAITS[mode] == "trot" else "")

    def _decide(self) -> None:
        if self._claim and (refusal := self._objection(self._claim.mode)):
            self._end(refusal)
        elif self._claim and self._phase == "ready" and self._still:
            self._claim.granted, self.gait = True, GAITS[self._claim.mode]

    def _end(self, reason: str) -> None:
        if self._claim:
            self.ended.append((self._claim.id, reason))
            self._claim = None
