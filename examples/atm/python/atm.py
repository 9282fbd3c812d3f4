"""A cash machine that never empties an account."""

from dataclasses import dataclass


@dataclass
class Account:
    balance: int

    def get_balance(self) -> int:
        return self.balance

    def update(self, new_balance: int) -> None:
        self.balance = new_balance


class ATM:
    def __init__(self, account: Account) -> None:
        self._account = account

    def withdraw(self, amount: int) -> bool:
        balance = self._account.get_balance()
        if balance <= amount:
            return False
        self._account.update(balance - amount)
        return True
