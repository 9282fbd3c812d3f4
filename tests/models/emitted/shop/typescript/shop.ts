export interface Bank {
  charge(amount: number): boolean;
}

export abstract class Channel {
  sent = 0;
  latest = 0;

  announce(amount: number): void {
    this.sent += 1;
    this.latest = amount;
  }
}

export class Mail extends Channel {}

export class Ledger {
  total = 0;
  record = (amount: number): void => {
    this.total += amount;
  };
}

export class Shop {
  static orders = 0;
  private bank: Bank;
  private channel: Channel;
  private ledger: Ledger;

  constructor(options: { bank: Bank; channel: Channel; ledger: Ledger }) {
    this.bank = options.bank;
    this.channel = options.channel;
    this.ledger = options.ledger;
  }

  buy(amount: number): boolean {
    Shop.orders += 1;
    const paid = this.bank.charge(amount);
    if (paid) {
      this.ledger.record(amount);
      this.channel.announce(amount);
    }
    return paid;
  }
}
