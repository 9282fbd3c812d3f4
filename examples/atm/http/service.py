"""The ATM as a JSON service on loopback."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any


class Service(HTTPServer):
    """Listens on a free port. An account or a machine is known by its path."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.resources: dict[str, dict[str, Any]] = {}

    def add(self, collection: str, resource: dict[str, Any]) -> str:
        path = f"{collection}/{len(self.resources)}"
        self.resources[path] = resource
        if "account" in resource:
            self.resources[resource["account"]]["atm"] = path
        return path

    def withdraw(self, atm: str, amount: int) -> bool:
        account = self.resources[self.resources[atm]["account"]]
        balance: int = account["balance"]
        if balance > amount:
            account["balance"] = balance - amount
        return balance > amount


class Handler(BaseHTTPRequestHandler):
    server: Service

    def do_GET(self) -> None:
        self.answer(self.server.resources[self.path])

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/withdrawals"):
            atm = self.path.removesuffix("/withdrawals")
            self.answer({"paid": self.server.withdraw(atm, body["amount"])})
        else:
            self.answer({"path": self.server.add(self.path, body)})

    def answer(self, body: dict[str, Any]) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
