//! Times the parsing of 5,000 constraints and of 5,000 tests.

use std::hint::black_box;
use std::time::Instant;

use oclave_syntax::{ocl, suite};

const COUNT: usize = 5_000;

fn constraint(index: usize) -> String {
    let condition = match index % 5 {
        0 => "balance >= 0 and balance <= limit",
        1 => "self.entries->forAll(e | e.amount > 0)",
        2 => "owner <> null implies owner.age >= 18",
        3 => "entries->select(kind = Kind::debit)->size() < 100",
        _ => "name.size() > 0 or nickname = 'none'",
    };
    format!("context Account{} inv rule{index}: {condition}\n", index / 5)
}

fn test(index: usize) -> String {
    format!(
        "test case{index} of withdraw {{
  given atm : ATM {{ account = a }}, a : Account {{ balance = {index} }}
  when  atm.withdraw(20)
  sends a.getBalance(), a.update(0)
  then  result = false and a.balance = 20
}}\n"
    )
}

/// Prints the best of 40 runs, which includes freeing the result.
fn time<T>(name: &str, work: impl Fn() -> T) {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    println!("{name}: {:.2?}", (0..40).map(run).min().unwrap_or_default());
}

fn main() {
    let constraints: String = (0..COUNT).map(constraint).collect();
    let tests: String = (0..COUNT).map(test).collect();
    assert_eq!(ocl::parse_document(&constraints, 0.into()).errors, []);
    assert_eq!(suite::parse_suite(&tests, 0.into()).errors, []);
    time("parse 5,000 constraints", || ocl::parse_document(&constraints, 0.into()));
    time("parse 5,000 tests", || suite::parse_suite(&tests, 0.into()));
    time("split 5,000 tests", || suite::split_suite(&tests));
}
