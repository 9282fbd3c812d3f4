//! Bounds, conflicts, packing, readable witnesses and the cache.

use oclave_solve::{Cancellation, Encoder, Posed, Solver, Verdict, search};

use crate::{check, expression, model, show, solve};

const LIBRARY: &str = "
    class Member {
      name : String
      id : Integer
    }
    class Loan
    class Copy
    class Shelf
    Member \"1 member\" -- \"0..5 loans\" Loan
    Copy \"1 copy\" -- \"0..1 loan\" Loan
    Shelf \"0..1 shelf\" -- \"* copies\" Copy
    note as Rules
      context Member inv named: Member.allInstances()->isUnique(id)
      context Member inv positive: id > 0
    end note";

#[test]
fn bounds_grow_to_what_the_model_mentions() {
    check(
        LIBRARY,
        "Member.allInstances()->exists(loans->size() = 5) => met
         Member.allInstances()->exists(loans->size() = 6) => impossible by loans
         Shelf.allInstances()->exists(copies->size() > 20) => met
         Shelf.allInstances()->exists(copies->size() * 2 = 100) => out of bounds
         Member.allInstances()->exists(a, b | a <> b and a.id = b.id) => impossible by named
         Loan.allInstances()->exists(member.id = 0) => impossible by positive
         Loan.allInstances()->size() > Copy.allInstances()->size() => impossible by copy, loan",
    );
}

#[test]
fn mandatory_roles_bring_their_partners() {
    check(
        "class Car
         class Wheel
         class Bolt
         Car \"1 car\" -- \"4 wheels\" Wheel
         Wheel \"1 wheel\" -- \"5 bolts\" Bolt
         note as Rules
           context Car inv: true
         end note",
        "Car.allInstances()->notEmpty() => met",
    );
}

#[test]
fn witnesses_are_small_and_readable() {
    let model = model(LIBRARY);
    let witness = |condition| {
        let outcome = solve(&model, &Solver::in_process(), &[condition], false);
        show(&model, &outcome.witnesses[0].configuration)
    };
    assert_eq!(witness("true"), "");
    assert_eq!(
        witness("Loan.allInstances()->notEmpty()"),
        "member1(name = 'name1', id = 2, loans = Set{loan1}) loan1(member = member1, copy = copy1) copy1(loan = loan1)"
    );
    assert_eq!(
        witness("Member.allInstances()->size() = 2 and Shelf.allInstances()->size() < 9"),
        "member1(name = 'name1', id = 2) member2(name = 'name2', id = 3)"
    );
}

#[test]
fn a_packed_witness_meets_the_earliest_goals_that_agree() {
    let model = model(LIBRARY);
    let goals = [
        "Member.allInstances()->size() = 1",
        "Member.allInstances()->size() = 2",
        "Shelf.allInstances()->notEmpty()",
        "Loan.allInstances()->exists(copy = null)",
        "Member.allInstances()->exists(a, b | a.id < b.id)",
        "Member.allInstances()->exists(id = 50)",
    ];
    let outcome = solve(&model, &Solver::in_process(), &goals, true);
    let met: Vec<_> = outcome.witnesses.iter().map(|witness| &witness.goals[..]).collect();
    assert_eq!(met, [&[0, 2, 5][..], &[1, 4]]);
    assert!(matches!(outcome.verdicts[3], Verdict::Impossible(_)));
}

#[test]
fn a_free_choice_can_be_avoided() {
    let model = model(LIBRARY);
    let condition =
        "Member.allInstances()->size() = 2 and Member.allInstances()->any(id < 60).id > 0";
    let condition = expression(&model, None, condition);
    let outcome = search(&model, &Solver::in_process(), &|encoder: &mut Encoder| {
        let start = encoder.start();
        let (value, is_ambiguous) =
            encoder.with_ambiguity(|it| it.expression(&condition, &[], start, start));
        Posed {
            goals: vec![encoder.is_true(&value)],
            priorities: vec![encoder.terms.not(is_ambiguous)],
            ..Posed::default()
        }
    });
    let members = &outcome.witnesses[0].configuration;
    let ids = members.objects().filter_map(|(_, member)| member.slots[1].1.value.as_i64());
    assert_eq!(ids.filter(|&id| id < 60).count(), 1);
}

#[test]
fn the_same_problem_is_solved_once() {
    let (solver, goals) = (
        Solver::in_process(),
        ["Loan.allInstances()->notEmpty()", "Member.allInstances()->exists(id = 0)"],
    );
    let first = solve(&model(LIBRARY), &solver, &goals, true);
    assert_eq!(solver.calls(), 2);
    let commented = model(&format!("' A comment.\n{LIBRARY}"));
    assert_eq!(solve(&commented, &solver.clone(), &goals, true), first);
    assert_eq!(solver.calls(), 2);
    assert_eq!(solve(&commented, &Solver::in_process(), &goals, true), first);
}

#[test]
fn a_cancelled_search_is_unknown_and_is_not_remembered() {
    let (model, solver, cancellation) =
        (model(LIBRARY), Solver::in_process(), Cancellation::default());
    let goals = ["Loan.allInstances()->notEmpty()"];
    cancellation.cancel();
    let outcome = solve(&model, &solver.cancelled_by(cancellation), &goals, false);
    assert_eq!(outcome.verdicts, [Verdict::Unknown("the search was cancelled".into())]);
    assert_eq!(solve(&model, &solver, &goals, false).verdicts, [Verdict::Met(0)]);
}
