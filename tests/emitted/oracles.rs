//! Tests expect all that the model fixes, and nothing that it leaves open.

use super::runner::Bench;
use super::runner::Language::{self, Java, Python, Rust, TypeScript};

fn passing(model: &str, language: Language) -> Bench {
    let bench = Bench::new(&format!("tests/models/emitted/{model}"), language);
    bench.emit().succeeds();
    bench.test().succeeds();
    bench
}

/// The depot has Reals, a data type, a refusal, objects that come and go, and a loose contract.
fn depot(language: Language, code: &str) -> Bench {
    let bench = passing("depot", language);
    bench.replace(code, "picked = 2", "picked = 4");
    bench.test().succeeds();
    bench.catches(code, "picked = 4", "picked = 3");
    bench
}

#[test]
fn two_right_implementations_of_a_loose_contract_pass_in_python() {
    let bench = depot(Python, "depot.py");
    for (old, new) in [
        ("<= 3", "< 3"),
        ("picked = 4", "picked = 0"),
        ("-= picked", "-= 2"),
        ("* weight", "* weight + 0.001"),
        ("self.parcels.remove(parcel)", "self.parcels.pop()"),
        ("        parcel.scrap()\n", ""),
        ("Parcel(size)", "Parcel(Size(size.height, size.width))"),
        ("return picked", "self.note = None\n        return picked"),
    ] {
        bench.catches("depot.py", old, new);
    }
}

#[test]
fn and_in_java() {
    depot(Java, "depot/Depot.java");
}

#[test]
fn and_in_typescript() {
    depot(TypeScript, "depot.ts");
}

#[test]
fn and_in_rust() {
    depot(Rust, "src/lib.rs").lint().succeeds();
}

/// The shop has a fake, a static attribute, inheritance, and two messages that it sends in the other order.
#[test]
fn parallel_messages_may_come_in_any_order_but_must_come() {
    for (language, code) in [(Python, "shop.py"), (Java, "shop/Shop.java"), (TypeScript, "shop.ts")]
    {
        let bench = passing("shop", language);
        bench.catches(code, "announce(amount)", "announce(amount + 1)").prints("the model sends");
    }
}

#[test]
fn keywords_quotes_and_huge_numbers_yield_valid_code() {
    for (language, summary) in [
        (Python, "3 passed, 2 skipped"),
        (TypeScript, "1 passed | 4 skipped"),
        (Rust, "2 passed; 0 failed; 3 ignored"),
    ] {
        let bench = Bench::new("tests/models/emitted/awkward", language);
        bench.emit().succeeds();
        bench.test().succeeds().prints(summary);
    }
    let bench = Bench::new("tests/models/emitted/awkward", Java);
    bench
        .project
        .oclave("generate awkward.puml --emit junit --out tests --module awkward.Awkward")
        .succeeds();
    bench
        .test()
        .succeeds()
        .prints("2 tests successful")
        .prints("does not fit the numbers of junit");
}

/// The stock's contracts quantify, branch, add to collections and make two objects at once.
#[test]
fn open_values_are_checked_against_their_constraints() {
    passing("stock", Java);
    passing("stock", TypeScript);
    passing("stock", Rust);
    let bench = passing("stock", Python);
    for (old, new) in [
        ("max(", "min("),
        ("limit / 4", "limit / 2"),
        ("abcd", "abcde"),
        ("Item(price + 1)", "Item(price)"),
        ("price + 7, None", "price + 7, 'red'"),
    ] {
        bench.catches("stock.py", old, new);
    }
}
