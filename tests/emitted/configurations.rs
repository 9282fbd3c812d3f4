//! Tests that only build objects, and those whose objects the code must refuse.

use super::runner::Bench;
use super::runner::Language::{self, Java, Python, Rust, TypeScript};

fn club(language: Language, member: &str, (club, limit): (&str, &str)) {
    let bench = Bench::new("tests/models/emitted/club", language);
    bench.emit().succeeds();
    bench.test().succeeds();
    bench.catches(member, "age < 18", "age < -1000");
    bench.catches(member, "age < 18", "age < 19");
    bench.catches(club, limit, &format!("{limit}0"));
}

#[test]
fn code_must_accept_valid_objects_and_refuse_the_others_in_python() {
    club(Python, "club.py", ("club.py", "> 2"));
}

#[test]
fn and_in_java() {
    club(Java, "club/Member.java", ("club/Club.java", "> 2"));
}

#[test]
fn and_in_typescript() {
    club(TypeScript, "club.ts", ("club.ts", "> 2"));
}

#[test]
fn and_in_rust() {
    club(Rust, "src/lib.rs", ("src/lib.rs", "< 3"));
}
