mod corpus;
mod frame;

use itertools::Itertools;
use oclave_syntax::ocl::parse_expression;

use super::*;
use crate::{model, testing};

const CLASSES: &str = r#"
enum Tier {
  gold
  silver
}
class Money <<dataType>> {
  cents : Integer
  memo : String [0..1]
}
class Account {
  {static} rate : Real
  id : Integer {readOnly}
  balance : Integer
  limit : Integer
  size : Integer
  /free : Integer = limit - balance
  open : Boolean
  tier : Tier
  opened : Date
  key : Uuid
  fee : Money
  tags : List<String>
  covers(amount : Integer) : Boolean {query}
  close() : Boolean
  act(n : Integer, other : Account)
  ask(n : Integer) : Integer
  make() : Entry
}
class Savings extends Account
class Entry {
  amount : Integer {readOnly}
  seen : Boolean
}
Account "0..1 account" -- "* entries" Entry
Account "0..1 holder" -- "0..1 card" Card
Account [code : String] -- "0..1 payee" Payee
Account [year : Integer] -- "* reports" Report
"#;

/// Checks an expression about an account. `expected` is its core form and type, or its diagnostics.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let (db, file) = testing::single(&format!("@startuml{CLASSES}@enduml"));
    let model = model(&db, file);
    let environment = Environment::of_class(ClassId::named("Account"), false);
    let outcome = |text: &str| {
        let mut sink = Sink::default();
        let tree = parse_expression(text, 0.into()).tree;
        let expr = check_expression(&tree, &environment, None, &*model, &mut sink);
        let describe = |it: &crate::Diagnostic| {
            let fix = it.fixes.first().map(|fix| format!(" => {}", fix.edits[0].text));
            format!("{} at {}{}", it.code.name(), &text[it.range], fix.unwrap_or_default())
        };
        match sink.diagnostics.iter().map(describe).join("; ") {
            none if none.is_empty() => {
                format!("{} : {}", expr.display(&*model), expr.ty.display(&*model))
            }
            diagnostics => diagnostics,
        }
    };
    assert_cases(cases, outcome);
}

#[track_caller]
fn assert_cases(cases: &[(&str, &str)], outcome: impl Fn(&str) -> String) {
    let results = cases.iter().map(|(text, expected)| (text, expected, outcome(text)));
    let wrong = results.filter(|(_, expected, found)| *expected != found);
    let report = wrong
        .map(|(text, expected, found)| format!("{text}\n  expected {expected}\n  found    {found}"))
        .join("\n");
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn implicit_parts_become_explicit() {
    check(&[
        ("entries.amount->sum", "entries.amount->sum() : Integer"),
        ("entries->select(amount > limit)", "entries->select(e | e.amount > limit) : Set(Entry)"),
        ("entries.account.tags", "entries.account.tags : Bag(String)"),
        ("card->isEmpty()", "card->isEmpty() : Boolean"),
        (
            "size + tags->size + tags->first().size",
            "size + tags->size() + tags->first().size() : Integer",
        ),
        (
            "entries->forAll(a, b | a = b)",
            "entries->forAll(a | entries->forAll(b | a = b)) : Boolean",
        ),
        (
            "entries->select(seen)->exists(a, b | a = b)",
            "let e = entries->select(e | e.seen) in e->exists(a | e->exists(b | a = b)) : Boolean",
        ),
        (
            "Account.rate + Account::rate * rate",
            "Account::rate + Account::rate * Account::rate : Real",
        ),
        ("Card.holder", "card.holder : Account"),
        ("reports[2020]", "reports->select(r | r.year = 2020) : Set(Report)"),
        (
            "payee['x'] = null",
            "(let p = payee->select(p | p.code = 'x') in if p->isEmpty() then null else p->any(p2 | true) endif) = null : Boolean",
        ),
    ]);
}

#[test]
fn the_context_gives_literals_their_type() {
    check(&[
        ("tier = gold and #silver <> tier", "tier = Tier::gold and Tier::silver <> tier : Boolean"),
        (
            "Set{#gold, silver}->includes(gold)",
            "Set{Tier::gold, Tier::silver}->includes(Tier::gold) : Boolean",
        ),
        ("Tier.allInstances()", "Set{Tier::gold, Tier::silver} : Set(Tier)"),
        ("key = 'k'", "key = 'k' : Boolean"),
        ("fee = Money{cents = 5}", "fee = Money{cents = 5, memo = null} : Boolean"),
        ("let s : Set(Real) = Set{} in s", "let s = Set{} in s : Set(Real)"),
        ("0x10 + 1.5e2 + 25e-2", "16 + 150.0 + 0.25 : Real"),
    ]);
}

#[test]
fn result_types() {
    check(&[
        ("opened + 14", "opened + 14 : Date"),
        ("opened - opened", "opened - opened : Integer"),
        ("now - 5 < now", "now - 5 < now : Boolean"),
        ("7 / 2", "7 / 2 : Real"),
        ("7 div 2", "7.div(2) : Integer"),
        ("entries->sortedBy(amount)", "entries->sortedBy(e | e.amount) : OrderedSet(Entry)"),
        ("Set{1}->union(Bag{1.5})", "Set{1}->union(Bag{1.5}) : Bag(Real)"),
        ("Bag{Set{1}, Sequence{2}}", "Bag{Set{1}, Sequence{2}} : Bag(Collection(Integer))"),
        (
            "Set{1}->product(tags)",
            "Set{1}->product(tags) : Set(Tuple(first : Integer, second : String))",
        ),
        ("self->closure(card.holder)", "self->closure(a | a.card.holder) : Set(Account)"),
        (
            "if open then oclAsType(Savings) else self endif",
            "if open then self.oclAsType(Savings) else self endif : Account",
        ),
        (
            "tags->iterate(t; n : Integer = 0 | n + t.size())",
            "tags->iterate(t; n : Integer = 0 | n + t.size()) : Integer",
        ),
    ]);
}

#[test]
fn each_cause_is_reported_once() {
    check(&[
        ("(balanse + 1).abs() > limit", "unknown-name at balanse => balance"),
        ("entrys->select(amount > 0)->size() > 1", "unknown-name at entrys => entries"),
        ("entries->forall(e | e.seen)", "unknown-name at forall => forAll"),
        ("entries->isempty()", "unknown-name at isempty => isEmpty"),
        ("tier = glod", "unknown-name at glod => gold"),
        ("teir = gold", "unknown-name at teir => tier"),
        ("oclIsKindOf(Saving)", "unknown-name at Saving => Savings"),
        ("let x : Integr = 1 in x + 1", "unknown-name at Integr => Integer"),
        ("entries.size()", "unknown-name at size"),
        ("balance = 'x'", "type-mismatch at balance = 'x'"),
        ("open and balance", "type-mismatch at balance"),
        ("key < key", "type-mismatch at key < key"),
        ("key.size()", "type-mismatch at size"),
        ("opened + opened", "type-mismatch at opened + opened"),
        ("entries->first()", "type-mismatch at first"),
        ("entries->includes(1)", "type-mismatch at 1"),
        ("covers(1, 2)", "type-mismatch at covers"),
        ("close()", "type-mismatch at close"),
        ("balance@pre", "type-mismatch at balance"),
        ("Money{memo = 'x'}", "type-mismatch at Money"),
        ("1e99999", "type-mismatch at 1e99999"),
    ]);
}

#[test]
fn the_deepest_expressions_are_safe() {
    let limit = usize::from(oclave_syntax::ocl::NESTING_LIMIT) - 2;
    let doubling =
        (0..40).map(|it| format!("let t{} = Tuple{{a = t{it}, b = t{it}}} in ", it + 1)).join("");
    let sum = "1 + ".repeat(limit) + "1";
    let nested = "entries->exists(".repeat(limit) + "open" + &")".repeat(limit);
    check(&[
        (&sum, &format!("{sum} : Integer")),
        (&format!("{nested} + 1"), &format!("type-mismatch at {nested} + 1")),
        (&format!("let t0 = 1 in {doubling}t40 = t40"), "type-mismatch at Tuple{a = t8, b = t8}"),
    ]);
}
