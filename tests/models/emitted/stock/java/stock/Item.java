package stock;

record Item(int price) {}
