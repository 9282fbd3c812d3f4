class Account:
    def __init__(self, funds: int) -> None:
        self.funds = funds

    def withdraw(self, amount: int) -> bool:
        if amount > self.funds:
            return False
        self.funds -= amount
        return True
