//! Each example passes with no hand-written line, and fails once its code has a fault.

use super::runner::Bench;
use super::runner::Language::{self, Java, Python, Rust, TypeScript};
use crate::harness::{Ran, checkout};

/// Gives the output of the run with the fault.
#[track_caller]
fn check(example: &str, language: Language, [file, old, new]: [&str; 3]) -> Ran {
    let bench = Bench::new(&format!("examples/{example}"), language);
    bench.emit().succeeds();
    bench.test().succeeds();
    // The library has the longest names and lines.
    if example == "library" {
        bench.lint().succeeds();
    }
    bench.catches(file, old, new)
}

fn wrong_debit(file: &str) -> [&str; 3] {
    [file, "balance - amount", "balance - amount - 1"]
}

#[test]
fn atm_in_python() {
    check("atm", Python, wrong_debit("atm.py")).prints("the model sends [update(");
}

#[test]
fn atm_in_java() {
    check("atm", Java, wrong_debit("atm/Atm.java")).prints("the model sends [update(");
}

#[test]
fn atm_in_typescript() {
    check("atm", TypeScript, wrong_debit("atm.ts")).prints("the model sends [update(");
}

#[test]
fn atm_in_rust() {
    check("atm", Rust, wrong_debit("src/lib.rs"));
}

#[test]
fn library_in_python() {
    check("library", Python, ["library.py", "item.loan = loan", "pass"]);
}

#[test]
fn library_in_java() {
    check("library", Java, ["library/Member.java", "loans.add(loan);", ""]);
}

#[test]
fn library_in_typescript() {
    check("library", TypeScript, ["library.ts", "LOAN_DAYS = 14", "LOAN_DAYS = 15"]);
}

#[test]
fn library_in_rust() {
    check("library", Rust, ["src/lib.rs", "!= BookType::General", "== BookType::General"]);
}

#[test]
fn elevator_in_python() {
    check("elevator", Python, ["elevator.py", "<= MAX_WEIGHT", "< MAX_WEIGHT"]);
}

#[test]
fn elevator_in_java() {
    check("elevator", Java, ["elevator/Elevator.java", "currentFloor = targetFloor;", ""]);
}

#[test]
fn elevator_in_typescript() {
    check("elevator", TypeScript, ["elevator.ts", "-= weight", "+= weight"]);
}

#[test]
fn elevator_in_rust() {
    check("elevator", Rust, ["src/lib.rs", "=> State::MovingSlow", "=> State::MovingFast"]);
}

#[test]
fn atm_behind_http() {
    let bench = Bench::with_code("examples/atm", "http", Python);
    let driver = std::fs::read(checkout().join("examples/atm/http/tests/atm_driver.py")).unwrap();
    bench.project.write("tests/atm_driver.py", driver);
    bench.emit().succeeds();
    bench.test().succeeds();
    bench.lint().succeeds();
    bench.catches("service.py", "balance - amount", "balance + amount");
}

#[test]
fn the_python_car_rental_passes_until_it_accepts_what_the_model_refuses() {
    let bench = Bench::new("examples/car-rental", Python).with_model("rental");
    bench.emit().succeeds();
    bench.test().succeeds().prints(" passed");
    bench.replace("rental.py", "miles >= 0", "True");
    bench.replace("rental.py", "self.days <= 30", "self.days");
    bench.test().exits(1).prints("the model refuses this").prints("2 failed");
}
