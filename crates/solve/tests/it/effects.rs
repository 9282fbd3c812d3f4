//! Contracts: the encoder's run of their effects is the evaluator's.

use itertools::Itertools;
use oclave_eval::{Effects, Evaluator, Slot, validate};
use oclave_model::ir::{ClassId, Classes, Declared, Type};
use oclave_solve::{Encoder, Observation, Posed, Run, Solver, Symbolic, Term, search};

use crate::{describe, model};

const BANK: &str = "
    class Money <<dataType>> {
      cents : Integer = 0
    }
    class Bank {
      {static} opened : Integer = 0
      open() : Account
      payInterest()
      adopt(account : Account)
    }
    class Account {
      balance : Integer = 0
      fee : Money
      withdraw(amount : Integer)
      deposit(amount : Integer)
      grow()
      charge()
    }
    Bank \"1 bank\" -- \"0..3 accounts\" Account
    note as Rules
      context Account inv solvent: balance >= 0
      context Account::withdraw(amount : Integer)
        pre: amount > 0
        post: balance = balance@pre - amount
      context Account::deposit(amount : Integer)
        pre: amount > 0
        post: if amount > 100 then balance = balance@pre + amount + 1 else balance = balance@pre + amount endif
      context Account::grow()
        post: balance > balance@pre
      context Account::charge()
        post: fee = Money{cents = fee@pre.cents + 5}
      context Bank::open() : Account
        post: result.oclIsNew() and result.balance = 0 and result.fee = Money{cents = 1}
        post: accounts = accounts@pre->including(result) and opened = opened@pre + 1
      context Bank::payInterest()
        pre: accounts->size() > 1
        post: accounts->forAll(it | it.balance = it.balance@pre + 1)
      context Bank::adopt(account : Account)
        pre: accounts->size() < 3 and account.bank <> self
        post: accounts = accounts@pre->including(account)
    end note";

/// The verdicts on a call that keeps its contract and leaves a valid state, and on one that leaves a broken
/// one. Each witness is replayed.
fn verdicts(class: &str, operation: &str) -> String {
    let (model, class) = (model(BANK), ClassId::named(class));
    let operation = model.operations_named(class, operation)[0];
    let (_, contract) = model.contract(class, operation.id).unwrap();
    let outcome = search(&model, &Solver::in_process(), &|encoder: &mut Encoder| {
        let (terms, start) = (encoder.terms, encoder.start());
        let receiver = Declared::plain(Type::Object(class));
        let inputs =
            [&receiver].into_iter().chain(operation.parameters.iter().map(|it| &it.declared));
        let inputs = inputs.map(|declared| encoder.input("input", declared, start)).collect_vec();
        let mut frame = [&inputs[..], &[Symbolic::NULL]].concat();
        let mut run = Run::new(&mut frame, start, start);
        encoder.run(Term::TRUE, &contract.effects, &mut run);
        let Run { state, choices, .. } = run;
        let clauses = contract.preconditions.iter().map(|it| (it, start));
        let clauses = clauses.chain(contract.postconditions.iter().map(|it| (it, state)));
        let axioms = clauses.map(|(clause, state)| {
            let holds = encoder.expression(&clause.expr, &frame, state, start);
            encoder.is_true(&holds)
        });
        let axioms = axioms.collect();
        let is_valid = terms.all(encoder.rules(state).into_iter().map(|rule| rule.1));
        let inputs =
            inputs.into_iter().map(|value| Observation { tag: 0, guard: Term::TRUE, value });
        let choices =
            choices.into_iter().map(|it| Observation { tag: 1, guard: it.guard, value: it.value });
        Posed {
            axioms,
            goals: vec![is_valid, terms.not(is_valid)],
            observations: inputs.chain(choices).collect(),
            ..Posed::default()
        }
    });
    for witness in &outcome.witnesses {
        let tagged =
            |tag| witness.values.iter().filter(move |it| it.0 == tag).map(|it| it.1.clone());
        let mut frame = tagged(0).map(Slot::from).chain([Slot::default()]).collect_vec();
        let (start, mut state, mut choices) =
            (&witness.configuration, witness.configuration.clone(), tagged(1));
        let mut choose = |_, _: &Declared| Some(choices.next().unwrap());
        let mut effects = Effects::new(&model, &mut state, start);
        effects.choose = Some(&mut choose);
        effects.run(&contract.effects, &mut frame).unwrap();
        assert_eq!(choices.next(), None);
        for clause in &contract.postconditions {
            let holds = Evaluator::new(&model, &state).after(start).evaluate(&clause.expr, &frame);
            assert!(holds.unwrap().value.is_true());
        }
        assert_eq!(witness.goals, [usize::from(!validate(&model, &state).unwrap().is_empty())]);
    }
    outcome.verdicts.iter().map(|verdict| describe(&model, verdict)).join("; ")
}

#[test]
fn equations_set_values() {
    assert_eq!(verdicts("Account", "withdraw"), "met; met");
    assert_eq!(verdicts("Account", "deposit"), "met; impossible by solvent");
    assert_eq!(verdicts("Account", "charge"), "met; impossible");
}

#[test]
fn an_open_value_is_an_input() {
    assert_eq!(verdicts("Account", "grow"), "met; impossible by solvent");
}

#[test]
fn a_new_object_can_overfill_a_role() {
    assert_eq!(verdicts("Bank", "open"), "met; met");
}

#[test]
fn a_partner_leaves_its_old_owner() {
    assert_eq!(verdicts("Bank", "adopt"), "met; out of bounds");
}

#[test]
fn effects_run_for_each_element() {
    assert_eq!(verdicts("Bank", "payInterest"), "met; out of bounds");
}
