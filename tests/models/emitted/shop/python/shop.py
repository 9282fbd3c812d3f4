from dataclasses import dataclass
from typing import ClassVar, Protocol


class Bank(Protocol):
    def charge(self, amount: int) -> bool: ...


@dataclass
class Channel:
    sent: int

    def announce(self, amount: int) -> None:
        self.sent += 1


class Mail(Channel):
    pass


@dataclass
class Ledger:
    total: int

    def record(self, amount: int) -> None:
        self.total += amount


@dataclass
class Shop:
    orders: ClassVar[int] = 0
    bank: Bank
    channel: Channel
    ledger: Ledger

    def buy(self, amount: int) -> bool:
        Shop.orders += 1
        paid = self.bank.charge(amount)
        if paid:
            self.ledger.record(amount)
            self.channel.announce(amount)
        return paid
