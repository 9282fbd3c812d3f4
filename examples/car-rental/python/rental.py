"""Car rental, written from rental.puml. It refuses whatever the model forbids."""

from __future__ import annotations

import dataclasses
import enum

FREE_MILES_A_DAY = 100


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


class Size(enum.Enum):
    """Each with its rate for a day."""

    COMPACT = 15
    FAMILY = 30
    CONVERTIBLE = 65


@dataclasses.dataclass(eq=False)
class PastRental:
    charge: int
    vehicle: Vehicle

    def __post_init__(self) -> None:
        require(self.charge >= Size.COMPACT.value, "a rental costs at least one day")


@dataclasses.dataclass(eq=False)
class CurrentRental:
    customer_id: int
    days: int
    vehicle: Vehicle | None = None

    def __post_init__(self) -> None:
        require(self.customer_id >= 1, "customers are numbered from 1")
        require(1 <= self.days <= 30, "a rental lasts 1 to 30 days")

    def set_vehicle(self, vehicle: Vehicle) -> None:
        vehicle.set_current(self)


class Vehicle:
    def __init__(self, id: int, size: Size, fleet: Fleet) -> None:
        require(id >= 1, "vehicles are numbered from 1")
        require(fleet.find_vehicle(id) is None, "the fleet has that number already")
        self.id = id
        self.size = size
        self.fleet = fleet
        self.current: CurrentRental | None = None
        self.history: list[PastRental] = []
        fleet.vehicles.append(self)

    def set_current(self, rental: CurrentRental) -> None:
        require(self.current in (None, rental), "the vehicle is rented out")
        require(rental.vehicle in (None, self), "the rental is of another vehicle")
        self.current, rental.vehicle = rental, self

    def set_history(self, history: list[PastRental]) -> None:
        require(all(it.vehicle is self for it in history), "a rental has one vehicle")
        self.history = history

    def is_rented_by(self, customer_id: int) -> bool:
        return self.current is not None and self.current.customer_id == customer_id

    def check_in(self, customer_id: int, miles: int) -> None:
        matches = self.is_rented_by(customer_id)
        if matches and self.current:
            days = self.current.days
            extra = max(miles - FREE_MILES_A_DAY * days, 0)
            self.archive(self.size.value * days + extra)
        self.fleet.done(matches)

    def archive(self, charge: int) -> None:
        self.history.append(PastRental(charge, self))
        if self.current:
            self.current.vehicle = None
        self.current = None


class Fleet:
    def __init__(self) -> None:
        self.vehicles: list[Vehicle] = []
        self.desk: Desk | None = None
        self.was_accepted = False

    def set_desk(self, desk: Desk) -> None:
        require(desk.fleet is self, "a desk serves one fleet")
        self.desk = desk

    def set_vehicles(self, vehicles: list[Vehicle]) -> None:
        require(all(it.fleet is self for it in vehicles), "a vehicle has one fleet")
        self.vehicles = vehicles

    def find_vehicle(self, vehicle_id: int) -> Vehicle | None:
        return next((it for it in self.vehicles if it.id == vehicle_id), None)

    def take_back(self, vehicle_id: int, customer_id: int, miles: int) -> None:
        vehicle = self.find_vehicle(vehicle_id)
        if vehicle:
            vehicle.check_in(customer_id, miles)
        elif self.desk:
            self.desk.unknown_vehicle()

    def done(self, is_accepted: bool) -> None:
        self.was_accepted = is_accepted


class Desk:
    def __init__(self, fleet: Fleet) -> None:
        require(fleet.desk is None, "the fleet has a desk already")
        self.unknown_returns = 0
        self.fleet, fleet.desk = fleet, self

    def unknown_vehicle(self) -> None:
        self.unknown_returns += 1

    def return_vehicle(self, vehicle_id: int, customer_id: int, miles: int) -> None:
        require(miles >= 0, "miles cannot be negative")
        self.fleet.take_back(vehicle_id, customer_id, miles)
