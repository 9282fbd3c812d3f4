import asyncio
from dataclasses import dataclass, field


@dataclass
class Item:
    price: int


@dataclass
class Stock:
    numbers: list[int]
    tags: set[str]
    weights: list[float]
    level: float
    colour: str | None
    count: int | None
    items: list[Item] = field(default_factory=list)

    def choose(self) -> Item:
        return max(self.items, key=lambda item: item.price)

    def drift(self, limit: int) -> float:
        return self.level - limit / 4

    def label(self) -> str:
        return "abcd"

    def fill(self, price: int) -> None:
        self.items += [Item(price + 1), Item(price)]
        self.weights.append(1.5)
        self.tags |= {"a", "b"}
        self.numbers.append(price)
        self.count, self.colour = price + 7, None

    async def later(self, number: int) -> int:
        await asyncio.sleep(0)
        return number + 1
