"""A lending desk. Only the links that the code follows are kept."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

LOAN_DAYS = 14


class Status(Enum):
    AVAILABLE = "available"
    CHECKED_OUT = "checked out"


class BookType(Enum):
    GENERAL = "general"
    REFERENCE = "reference"


@dataclass(frozen=True)
class Book:
    kind: BookType


@dataclass(eq=False)
class Loan:
    due_date: int


@dataclass
class Member:
    id: int
    loans: set[Loan] = field(default_factory=set)

    def borrow(self, item: Copy, loan: Loan) -> None:
        self.loans.add(loan)
        item.loan = loan


@dataclass
class Copy:
    id: int
    book: Book
    manager: CopyManager
    status: Status = Status.AVAILABLE
    loan: Loan | None = None

    def validate(self) -> None:
        if self.status is not Status.AVAILABLE:
            self.manager.not_available()
        elif self.book.kind is BookType.GENERAL:
            self.manager.copy_valid()
        else:
            self.manager.not_for_loan()

    def lend(self) -> None:
        self.status = Status.CHECKED_OUT


class CopyManager:
    member_manager: MemberManager

    def __init__(self) -> None:
        self.copies: dict[int, Copy] = {}

    def validate_copy(self, copy_id: int) -> None:
        if copy_id not in self.copies:
            self.member_manager.no_copy()
            return
        self._asked = self.copies[copy_id]
        self._asked.validate()

    def not_available(self) -> None:
        self.member_manager.not_available()

    def not_for_loan(self) -> None:
        self.member_manager.not_for_loan()

    def copy_valid(self) -> None:
        self.member_manager.copy_valid(self._asked)


class MemberManager:
    controller: Controller

    def __init__(self, copy_manager: CopyManager) -> None:
        self.copy_manager = copy_manager
        self.members: list[Member] = []
        copy_manager.member_manager = self

    def borrow_check(self, copy_id: int, member_id: int) -> None:
        member = next((it for it in self.members if it.id == member_id), None)
        if member is None:
            self.controller.no_member()
            return
        self._asking = member
        self.copy_manager.validate_copy(copy_id)

    def no_copy(self) -> None:
        self.controller.no_copy()

    def not_available(self) -> None:
        self.controller.not_available()

    def not_for_loan(self) -> None:
        self.controller.not_for_loan()

    def copy_valid(self, item: Copy) -> None:
        self.controller.approve(self._asking, item)


class Controller:
    def __init__(self, member_manager: MemberManager) -> None:
        self.member_manager = member_manager
        self.display = ""
        self._today = 0
        member_manager.controller = self

    def checkout(self, copy_id: int, member_id: int, today: int) -> None:
        self._today = today
        self.member_manager.borrow_check(copy_id, member_id)

    def no_member(self) -> None:
        self.display = "No such member"

    def no_copy(self) -> None:
        self.display = "No such copy"

    def not_available(self) -> None:
        self.display = "On loan"

    def not_for_loan(self) -> None:
        self.display = "For reference only"

    def approve(self, borrower: Member, item: Copy) -> None:
        borrower.borrow(item, Loan(self._today + LOAN_DAYS))
        item.lend()
        self.display = "Lent"
