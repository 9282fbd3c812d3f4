package stock;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

class Stock {
  List<Integer> numbers;
  Set<String> tags;
  List<Double> weights;
  double level;
  String colour;
  Integer count;
  List<Item> items = new ArrayList<>();

  Item choose() {
    return Collections.max(items, Comparator.comparing(Item::price));
  }

  double drift(int limit) {
    return level - limit / 4.0;
  }

  String label() {
    return "abcd";
  }

  void fill(int price) {
    items.addAll(List.of(new Item(price + 1), new Item(price)));
    weights.add(1.5);
    tags.addAll(List.of("a", "b"));
    numbers.add(price);
    count = price + 7;
    colour = "green";
  }

  CompletableFuture<Integer> later(int number) {
    return CompletableFuture.supplyAsync(() -> number + 1);
  }
}
