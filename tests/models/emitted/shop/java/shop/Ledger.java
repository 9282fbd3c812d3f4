package shop;

class Ledger {
  private long total;

  void record(long amount) {
    total += amount;
  }
}
