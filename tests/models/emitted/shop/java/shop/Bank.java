package shop;

interface Bank {
  boolean charge(long amount);
}
