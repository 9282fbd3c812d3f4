use itertools::Itertools;

use super::{CLASSES, assert_cases};
use crate::ir::{ClassId, Classes, Effect, Model, Place};
use crate::{Code, file_diagnostics, model, testing};

fn program(effects: &[Effect], model: &Model) -> String {
    let place = |place: &Place| match place {
        Place::Variable(variable, _) => variable.name.to_string(),
        Place::Property { object: None, property } => model.property(*property).name.to_string(),
        Place::Property { object: Some(object), property } => {
            object.clone().navigate(model.property(*property)).display(model).to_string()
        }
    };
    let each = |effect: &Effect| match effect {
        Effect::Set(target, value) => format!("{} := {}", place(target), value.display(model)),
        Effect::Add(target, value) => format!("{} += {}", place(target), value.display(model)),
        Effect::Choose(target) => format!("{}?", place(target)),
        Effect::If { condition, then, otherwise } if then.is_empty() => {
            format!("unless {} [{}]", condition.display(model), program(otherwise, model))
        }
        Effect::If { condition, then, .. } => {
            format!("if {} [{}]", condition.display(model), program(then, model))
        }
        Effect::Let { name, body, .. } => format!("let {name} [{}]", program(body, model)),
        Effect::ForEach { source, body, .. } => {
            format!("each {} [{}]", source.display(model), program(body, model))
        }
        Effect::Create { class, body, .. } => {
            format!("new {} [{}]", model.class(*class).name, program(body, model))
        }
    };
    effects.iter().map(each).join("; ")
}

/// `expected` is the operation's effects, then the fixes of any `loose-frame`.
#[track_caller]
fn check_frames(signature: &str, cases: &[(&str, &str)]) {
    assert_cases(cases, |clauses| {
        let note = format!("note as N\ncontext Account::{signature}\npost: {clauses}\nend note\n");
        let (db, file) = testing::single(&format!("@startuml{CLASSES}{note}@enduml"));
        let model = model(&db, file);
        let contract = model.rules(ClassId::named("Account")).contracts.values().next().unwrap();
        let warnings = file_diagnostics(&db, file).into_iter().map(|it| match it.code {
            Code::LooseFrame => {
                it.fixes.iter().map(|fix| format!(" !{}", fix.edits[0].text.trim())).join("")
            }
            _ => format!(" !{}", it.message),
        });
        program(&contract.effects, &model) + &warnings.collect::<String>()
    });
}

const ACT: &str = "act(n : Integer, other : Account)";

#[test]
fn equations_run_in_the_order_of_their_dependencies() {
    check_frames(
        ACT,
        &[
            ("limit = balance + 1 and balance = n", "balance := n; limit := balance + 1"),
            (
                "limit = balance@pre and balance = limit@pre",
                "limit := balance@pre; balance := limit@pre",
            ),
            (
                "size = limit and limit = free and balance = n",
                "balance := n; limit := free; size := limit",
            ),
            (
                "size = entries->size() and other.entries->isEmpty()",
                "other.entries := Set{}; size := entries->size()",
            ),
            ("0 = balance and n = limit and id = n and free = 1", "balance := 0"),
            ("balance@pre + n = balance", "balance := balance@pre + n"),
            ("not open and card->isEmpty() and rate = 2", "open := false; card := null; rate := 2"),
            ("card.holder.limit = n", "card.holder.limit := n"),
            ("balance = 1 or balance = 2", ""),
        ],
    );
}

#[test]
fn activity_is_guarded() {
    check_frames(
        ACT,
        &[
            ("n > 0 implies balance = n", "if n > 0 [balance := n]"),
            (
                "if open@pre then limit = 1 else size = 2 endif",
                "if open@pre [limit := 1]; unless open@pre [size := 2]",
            ),
            (
                "let m = n + 1 in entries->forAll(seen and amount = m)",
                "let m [each entries [e.seen := true]]",
            ),
        ],
    );
    check_frames(
        "ask(n : Integer) : Integer",
        &[
            ("result = balance", "result := balance"),
            ("balance = result and balance = n", "balance := n; result := balance"),
            ("result > 0", "result?"),
            ("n > 0 implies result = 1", "unless n > 0 [result?]; if n > 0 [result := 1]"),
            (
                "(n > 0 implies result = 1) and (n <= 0 implies result = 2)",
                "if n > 0 [result := 1]; unless n > 0 [result := 2]",
            ),
        ],
    );
    check_frames(
        "covers(amount : Integer) : Boolean",
        &[("result and balance = amount", "result := true")],
    );
}

#[test]
fn other_active_properties_are_open() {
    check_frames(
        ACT,
        &[
            ("balance > balance@pre", "balance?"),
            ("balance - balance@pre = n and limit = balance", "balance?; limit := balance"),
            ("tags->includes('x')", "tags?"),
            ("balance = n / 2", "balance?"),
            ("balance = n and balance >= 0", "balance := n"),
            (
                "limit = n and balance >= 0",
                "balance?; limit := n !modifies: limit !modifies: balance, limit",
            ),
            ("0 < balance", "balance? !modifies: nothing !modifies: balance"),
        ],
    );
}

#[test]
fn modifies_overrides() {
    check_frames(
        ACT,
        &[
            ("limit = n and balance >= 0 modifies: limit", "limit := n"),
            ("balance >= 0 modifies: balance, entries.seen", "balance?; each entries [e.seen?]"),
            ("entries->forAll(x | x.seen) modifies: entries.seen", "each entries [x.seen := true]"),
            ("other.limit = n modifies: limit", "limit?"),
            ("balance = n modifies: nothing", ""),
        ],
    );
}

#[test]
fn new_objects() {
    check_frames(
        ACT,
        &[
            (
                "entries->exists(seen) and entries->excludes(other.entries->any(seen))",
                "entries?; new Entry [entries += e; e.seen := true]",
            ),
            (
                "entries->exists(x | x.amount = n and limit = 1)",
                "new Entry [entries += x; x.amount := n]",
            ),
            (
                "entries->exists(x | x.oclIsNew()) and entries->size() = entries@pre->size() + 1",
                "new Entry [entries += x]",
            ),
            (
                "Entry.allInstances()->one(x | x.oclIsNew() and entries = entries@pre->including(x))",
                "new Entry [entries := entries@pre->including(x)]",
            ),
            (
                "entries = other.entries@pre and entries->exists(seen)",
                "entries := other.entries@pre",
            ),
        ],
    );
    check_frames(
        "make() : Entry",
        &[
            (
                "result.amount = 1 and result.oclIsNew()",
                "new Entry [result := created]; result.amount := 1",
            ),
            (
                "entries->includes(result) and result.oclIsNew()",
                "new Entry [result := created]; entries += result",
            ),
        ],
    );
}
