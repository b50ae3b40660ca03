"""The count of work. The search chooses by counts alone, so that time only ever ends a run."""

from ...core.budget import Allowance, Budget, Progress

LEAST_MEGABYTES = 32
_IN_FLIGHT_MEGABYTES = 24  # for the batches being worked on, whatever the budget


class Work(Allowance):
    def __init__(self, budget: Budget, progress: Progress) -> None:
        super().__init__(budget, progress)
        self.candidates = 0
        self.size = 0  # of the largest term tried
        self.memory = (budget.megabytes - _IN_FLIGHT_MEGABYTES) << 20  # bytes that may be kept

    def tick(self, candidates: int = 0, size: int = 0) -> None:
        self.candidates += candidates
        self.size = max(self.size, size)
        self.check()
        self.report(self.candidates, "candidates", self.size, "operators")
