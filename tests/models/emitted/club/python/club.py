class Member:
    def __init__(self, age: int) -> None:
        if age < 18:
            raise ValueError("too young")
        self.age = age


class Club:
    def __init__(self) -> None:
        self.members: list[Member] = []

    def set_members(self, members: list[Member]) -> None:
        if len(members) > 2:
            raise ValueError("too many")
        self.members = members
