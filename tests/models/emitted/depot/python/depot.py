from dataclasses import dataclass, field
from typing import NamedTuple


class Size(NamedTuple):
    width: int
    height: int


@dataclass
class Parcel:
    size: Size

    def scrap(self) -> None:
        pass


@dataclass
class Depot:
    rate: float
    reserve: int
    note: str | None = None
    parcels: list[Parcel] = field(default_factory=list)

    def quote(self, weight: int) -> float:
        return self.rate / 3 * weight

    def pick(self) -> int:
        if self.reserve <= 3:
            raise ValueError("too little is left")
        picked = 2
        self.reserve -= picked
        return picked

    def store(self, size: Size) -> Parcel:
        self.parcels.insert(0, Parcel(size))
        return self.parcels[0]

    def discard(self, parcel: Parcel) -> None:
        parcel.scrap()
        self.parcels.remove(parcel)
