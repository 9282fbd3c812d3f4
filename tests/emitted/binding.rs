//! What defeats the default driver names one method, and overriding that method is enough.

use super::runner::Bench;
use super::runner::Language::{self, Java, Python, Rust, TypeScript};

/// Renames `withdraw`, which a person then binds by adding to the driver after `opening`.
#[track_caller]
fn check(language: Language, code: &str, [driver, opening, method]: [&str; 3], name: &str) {
    let bench = Bench::new("examples/atm", language);
    bench.replace(code, "withdraw", "pay");
    bench.emit().succeeds();
    let failed = bench.test().prints(&format!("override `{name}` in"));
    assert_ne!(failed.status, Some(0));
    bench.replace(driver, opening, &format!("{opening}{method}"));
    bench.emit().succeeds();
    bench.test().succeeds();
}

#[test]
fn in_python() {
    let method =
        "\n\n    def call_atm_withdraw(self, atm, amount):\n        return atm.real.pay(amount)";
    check(Python, "atm.py", ["tests/atm_driver.py", "by name.\"\"\"", method], "call_atm_withdraw");
}

#[test]
fn in_java() {
    let method = "@Override boolean callAtmWithdraw(AtmHandle atm, long amount) {
        return ((Atm) atm.real).pay((int) amount); }";
    check(
        Java,
        "atm/Atm.java",
        ["tests/AtmDriver.java", "DefaultDriver {", method],
        "callAtmWithdraw",
    );
}

#[test]
fn in_typescript() {
    let method = "override callAtmWithdraw(atm, amount) { return atm.real.pay(amount); }";
    let driver = ["tests/atm.driver.ts", "extends DefaultDriver {", method];
    check(TypeScript, "atm.ts", driver, "callAtmWithdraw");
}

#[test]
fn in_rust() {
    let method =
        "fn call_atm_withdraw(&self, atm: crate::default_driver::AtmHandle, amount: i64) -> bool {
        atm.0.place::<atm::Atm>().touch(|it| it.pay(amount as u32)) }";
    let driver = ["tests/atm_model/driver.rs", "for Driver {", method];
    check(Rust, "src/lib.rs", driver, "call_atm_withdraw");
}

#[test]
fn a_missing_class_a_hidden_field_and_a_constructor_each_name_their_method() {
    let bench = Bench::new("examples/atm", Python);
    bench.emit().succeeds();
    bench.catches("atm.py", "class ATM", "class Machine").prints("override `create_atm`");
    bench.catches("atm.py", "_account", "_source").prints("override `set_account_atm`");
    let refusing = "raise ValueError";
    bench.catches("atm.py", "self._account = account", refusing).prints("override `create_atm`");
}

#[test]
fn how_python_code_is_written_does_not_matter() {
    let bench = Bench::new("examples/atm", Python);
    bench.project.write("tests/__init__.py", "");
    bench.emit().succeeds();
    let withdraw = "
    def withdraw(self, amount):
        paid = self.account.balance > amount
        if paid:
            self.account.update(new=self.account.balance - amount)
        return paid
";
    let accounts = [
        "class Account:\n    balance = 0\n    atm = None\n    def update(self, new): self.balance = new",
        "class Account:
    __slots__ = ['__balance']
    def __init__(self, owner: str, opening=0): self.__balance = opening
    balance = property(lambda self: self.__balance)
    def update(self, new): self.__balance = new",
    ];
    let machines =
        ["    account: Account", "    def __init__(self, *, account): self.account = account"];
    for (account, machine) in accounts.into_iter().zip(machines) {
        bench.project.write("atm.py", format!("{account}\nclass Atm:\n{machine}\n{withdraw}"));
        bench.test().succeeds();
    }
}
