//! A cash machine that never empties an account.

pub struct Account {
    balance: u32,
}

impl Account {
    pub fn new(balance: u32) -> Self {
        Self { balance }
    }

    pub fn balance(&self) -> u32 {
        self.balance
    }

    pub fn update(&mut self, new_balance: u32) {
        self.balance = new_balance;
    }
}

pub struct Atm {
    account: Account,
}

impl Atm {
    pub fn new(account: Account) -> Self {
        Self { account }
    }

    pub fn account(&self) -> &Account {
        &self.account
    }

    pub fn withdraw(&mut self, amount: u32) -> bool {
        let balance = self.account.balance();
        if balance <= amount {
            return false;
        }
        self.account.update(balance - amount);
        true
    }
}
