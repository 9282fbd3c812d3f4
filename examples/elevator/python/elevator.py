"""A freight elevator that slows down under load."""

from enum import Enum, auto

MIN_WEIGHT = 50
MAX_WEIGHT = 1200
BASEMENT = 0
MIN_RANK = 3


class State(Enum):
    IDLE = auto()
    MOVING_FAST = auto()
    MOVING_SLOW = auto()
    OVERLOADED = auto()


class Elevator:
    def __init__(self) -> None:
        self.state = State.IDLE
        self.actual_weight = 0
        self.current_floor = 1
        self.target_floor = 1

    def insert_weight(self, weight: int) -> None:
        if self.state is State.IDLE:
            self.actual_weight += weight

    def remove_weight(self, weight: int) -> None:
        if self.state in (State.IDLE, State.OVERLOADED):
            self.actual_weight -= weight
            self.state = State.IDLE

    def press_button(self, floor: int, rank: int) -> None:
        is_allowed = floor > BASEMENT or rank > MIN_RANK
        if self.state is State.IDLE and floor != self.current_floor and is_allowed:
            self.target_floor = floor
            self.state = self._pace()

    def reach_floor(self) -> None:
        if self.state in (State.MOVING_FAST, State.MOVING_SLOW):
            self.current_floor = self.target_floor
            self.state = State.IDLE

    def _pace(self) -> State:
        if self.actual_weight <= MIN_WEIGHT:
            return State.MOVING_FAST
        if self.actual_weight <= MAX_WEIGHT:
            return State.MOVING_SLOW
        return State.OVERLOADED
