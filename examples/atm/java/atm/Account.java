package atm;

public class Account {
  private int balance;

  public Account(int balance) {
    this.balance = balance;
  }

  public int getBalance() {
    return balance;
  }

  public void update(int newBalance) {
    balance = newBalance;
  }
}
