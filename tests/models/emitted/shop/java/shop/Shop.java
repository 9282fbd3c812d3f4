package shop;

record Shop(Bank bank, Channel channel, Ledger ledger) {
  private static int orders;

  boolean buy(long amount) {
    orders++;
    boolean paid = bank.charge(amount);
    if (paid) {
      ledger.record(amount);
      channel.announce(amount);
    }
    return paid;
  }
}
