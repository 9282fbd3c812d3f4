package shop;

abstract class Channel {
  private int sent;

  void announce(long amount) {
    sent++;
  }
}
