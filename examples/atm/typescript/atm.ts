export class Account {
  constructor(private balance: number) {}

  getBalance(): number {
    return this.balance;
  }

  update(newBalance: number): void {
    this.balance = newBalance;
  }
}

/** A cash machine that never empties an account. */
export class ATM {
  constructor(readonly account: Account) {}

  withdraw(amount: number): boolean {
    const balance = this.account.getBalance();
    if (balance <= amount) return false;
    this.account.update(balance - amount);
    return true;
  }
}
