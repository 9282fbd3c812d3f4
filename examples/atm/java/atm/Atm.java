package atm;

import java.util.Objects;

/** A cash machine that never empties an account. */
public final class Atm {
  private final Account account;

  public Atm(Account account) {
    this.account = Objects.requireNonNull(account);
  }

  public boolean withdraw(int amount) {
    int balance = account.getBalance();
    if (balance <= amount) {
      return false;
    }
    account.update(balance - amount);
    return true;
  }
}
