"""Drives the ATM over HTTP. A handle holds a resource's path."""

import json
import threading
from http.client import HTTPConnection
from typing import Any

from atm_default_driver import AccountHandle, AtmHandle, DefaultDriver

from service import Service


class Driver(DefaultDriver):
    def __init__(self) -> None:
        super().__init__()
        self.service = Service()
        threading.Thread(target=self.service.serve_forever, args=[0.01]).start()

    def close(self) -> None:
        self.service.shutdown()
        self.service.server_close()
        super().close()

    def request(self, path: str, body: dict[str, Any] | None = None) -> Any:
        connection = HTTPConnection("127.0.0.1", self.service.server_port)
        if body is None:
            connection.request("GET", path)
        else:
            connection.request("POST", path, json.dumps(body))
        return json.load(connection.getresponse())

    def create_account(self, balance: int) -> AccountHandle:
        return AccountHandle(self.request("/accounts", {"balance": balance})["path"])

    def create_atm(self, account: AccountHandle) -> AtmHandle:
        return AtmHandle(self.request("/atms", {"account": account.real})["path"])

    def set_account_atm(self, account: AccountHandle, atm: AtmHandle | None) -> None:
        """The service makes this link with the machine."""

    def get_account_balance(self, account: AccountHandle) -> int:
        return int(self.request(account.real)["balance"])

    def get_account_atm(self, account: AccountHandle) -> AtmHandle | None:
        path = self.request(account.real).get("atm")
        return AtmHandle(path) if path else None

    def get_atm_account(self, atm: AtmHandle) -> AccountHandle:
        return AccountHandle(self.request(atm.real)["account"])

    def call_atm_withdraw(self, atm: AtmHandle, amount: int) -> bool:
        return bool(self.request(f"{atm.real}/withdrawals", {"amount": amount})["paid"])
