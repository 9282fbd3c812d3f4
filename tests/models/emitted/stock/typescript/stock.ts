export interface Item {
  price: number;
}

export class Stock {
  numbers: number[] = [];
  tags = new Set<string>();
  weights: number[] = [];
  level = 0;
  colour?: "red" | "green" = undefined;
  count: number | null = null;
  items: Item[] = [];

  choose(): Item {
    return this.items.reduce((best, it) => (it.price > best.price ? it : best));
  }

  drift(limit: number): number {
    return this.level - limit / 4;
  }

  label(): string {
    return "abcd";
  }

  fill(price: number): void {
    this.items.push({ price: price + 1 }, { price });
    this.weights.push(1.5);
    this.tags.add("b").add("a");
    this.numbers.push(price);
    [this.count, this.colour] = [price + 7, "green"];
  }

  later(number: number): Promise<number> {
    return Promise.resolve(number + 1);
  }
}
