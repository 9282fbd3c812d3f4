use itertools::Itertools;

use super::{check, check_diagnostics, diagnostics, wrapped};
use crate::ir::{ClassId, Classes, Rule};
use crate::{
    Symbol, diagrams, is_typed, model, rule_location, sink, slice, symbol_location, testing,
    use_cases,
};

const ACCOUNT: &str = "class Account {\nbalance : Integer\npay(amount : Integer) : Boolean\n}\n";
const MEMBERS: &str = "Account\nbalance : Integer\npay(amount : Integer) : Boolean\n";

#[test]
fn every_place_that_holds_ocl() {
    check(
        &format!(
            "{ACCOUNT}note right : inv previous: balance > 0
             note left of Account\nA heading\n**inv** attached: balance > 1\nend note
             note as Linked\ninv linked: balance > 2\nend note\nLinked .. Account
             note as Floating\ncontext a : Account inv floating: a.balance > 3\nend note
             /' context Account inv comment: balance > 4 '/
             note left of Account::balance\ninit: 9\nend note
             note left of Account::pay\npre: amount > 0\nend note"
        ),
        &format!(
            "{MEMBERS}inv previous: balance > 0\ninv attached: balance > 1\ninv linked: balance > 2
             inv floating: balance > 3\ninv comment: balance > 4\ninit balance: 9\npre pay: amount > 0"
        ),
    );
}

#[test]
fn prose_stays_prose() {
    for note in [
        "note as N\npre: the user is logged in\nend note",
        "note left of Account\npre: it is open\nend note",
        "note as N\ncontext menu\nend note",
    ] {
        let text = format!("{ACCOUNT}{note}");
        check(&text, MEMBERS);
        let (db, file) = testing::single(&wrapped(&text));
        assert!(!is_typed(&db, file));
    }
    check_diagnostics("'@req R\nA -> B : go\nnote right : pre: the user is logged in", "");
    check("class A {\nitems : List<A> = new ArrayList<>()\n}", "A\nitems : Sequence(A)");
}

#[test]
fn a_contract_in_a_sketch_counts_if_it_checks() {
    let note = |clause| format!("{ACCOUNT}note left of Account::pay\n{clause}\nend note");
    check(&note("pre: amount > 0"), &format!("{MEMBERS}pre pay: amount > 0"));
    check(&note("pre: amuont > 0"), &format!("Warning unknown-name at `amuont`\n{MEMBERS}"));
}

#[test]
fn clauses_add_features() {
    check(
        "class A {\nx : int\n/twice : int = x * 2\nget() : int\n}\nclass B extends A
         /' context A inv: big(half)
            def: half : Integer = x div 2
            def: big(n : Integer) : Boolean = n > 9
            context B::get() : Integer body: x '/",
        "A\nx : Integer\ntwice : Integer derived\nhalf : Integer [0..1] derived\nget() : Integer
           big(n : Integer [0..1]) : Boolean [0..1] query
           inv: big(half)\nderive twice: x * 2\nderive half: x.div(2)\nbody big: n > 9
         B < A\nget() : Integer query\nbody get: x",
    );
}

#[test]
fn a_subclass_overrides_values_and_queries() {
    check(
        "class A {\nf() : int {query}\n}\nclass B extends A {\nf() : int\n}
         /' context B def: n : Integer = 2 context A def: n : Integer = 1 '/",
        "A\nn : Integer [0..1] derived\nf() : Integer query\nderive n: 1\nB < A\nf() : Integer query\nderive n: 2",
    );
    let stored = "class A {\nn : int\n}\nclass B extends A\n/' context B::n : Integer derive: 1 '/";
    check_diagnostics(stored, "Error type-mismatch at `derive`");
    check_diagnostics(&format!("abstract {stored}"), "");
}

#[test]
fn the_opposite_of_a_derived_role_is_derived() {
    check(
        "class A\nA \"* fans\" -- \"* /idols\" B\n/' context A::idols : Set(B) derive: B.allInstances() '/",
        "A\nidols : Set(B) <-> fans derived\nderive idols: B.allInstances()
         B\nfans : Set(A) <-> idols derived\nderive fans: A.allInstances()->select(each | each.idols->includes(self))",
    );
}

#[test]
fn a_line_that_plantuml_drops_gets_a_fix() {
    let text = wrapped("class A\nnote left of A\ninv: 'a' <>\n  'b'\nend note");
    let (db, file) = testing::single(&text);
    let edit = &crate::file_diagnostics(&db, file)[0].fixes[0].edits[0];
    assert_eq!((&text[edit.range], edit.text.as_str()), ("'b'", "('b')"));
}

#[test]
fn faults_in_contexts() {
    for (ocl, expected) in [
        ("context Acount inv: true", "unknown-name at `Acount`"),
        ("context Account::pai() pre: true", "unknown-name at `pai`"),
        ("context Account::pay() pre: true", "signature-mismatch at `pay`"),
        ("context Account::pay(sum : Integer) pre: true", "signature-mismatch at `sum`"),
        ("context Account::pay(amount : Real) pre: true", "signature-mismatch at `Real`"),
        ("context Account::pay(amount : int) : String pre: true", "signature-mismatch at `String`"),
        ("context Account pre: true", "syntax at `pre`"),
        ("context Account derive: 1", "syntax at `derive`"),
        ("context Account def: balance : Integer = 1", "duplicate-member at `balance`"),
        ("context Account def: other = 1", "type-mismatch at `other`"),
        ("context Account inv: balance", "type-mismatch at `balance`"),
        ("context Account::balance : Integer init: 1 init: 2", "duplicate-member at `init`"),
    ] {
        check_diagnostics(&format!("{ACCOUNT}/' {ocl} '/"), &format!("Error {expected}"));
    }
}

#[test]
fn overloads_are_told_apart_by_their_types() {
    check(
        "class A {\nf(x : int)\nf(x : bool)\n}\n/' context A::f(x : Boolean) pre: x '/",
        "A\nf(x : Integer)\nf(x : Boolean)\npre f: x",
    );
}

#[test]
fn a_use_case_keeps_its_conditions() {
    let text = wrapped(ACCOUNT)
        + "@startuml\nusecase \"Pay a bill\" as UC\nnote right of UC\ncontext Account::pay(amount : Integer)
           pre: amount < 9\npost: result\nend note\n@enduml";
    check(&text, MEMBERS);
    let (db, file) = testing::single(&text);
    let [case] = use_cases(&db, file) else { panic!("one use case") };
    assert_eq!(
        (&*case.name, case.preconditions.len(), case.postconditions.len()),
        ("Pay a bill", 1, 1)
    );
    check_diagnostics(&text.replace("amount < 9", "nothing"), "Error unknown-name at `nothing`");
}

#[test]
fn a_long_text_is_cut_without_changing_its_meaning() {
    let contexts = (0..200)
        .map(|n| format!("context Order\ninv i{n}: n > {n}\n/*\ncontext Lost\n*/"))
        .join("\n");
    let classes = wrapped("package a {\nclass Order\n}\npackage b {\nclass Order {\nn : int\n}\n}");
    let ocl = format!("import 'm.puml'\npackage b\n{contexts}\nendpackage");
    let (db, file) = testing::project(&[("r.ocl", &ocl), ("m.puml", &classes)]);
    assert_eq!(diagnostics(&db, file), "");
    let order = ClassId::named("b::Order");
    assert_eq!(model(&db, file).rules(order).invariants.len(), 200);
    let location = rule_location(&db, file, Rule::Invariant(order, 150)).unwrap();
    assert_eq!(&ocl[location.range], "inv i150: n > 150");
}

#[test]
fn symbols_and_rules_have_locations() {
    let text = wrapped("class Other")
        + &wrapped(&format!(
            "{ACCOUNT}Account \"parent\" *-- Account\n/' context Account::pay(amount : Integer) pre: amount > balance '/"
        ));
    let (db, file) = testing::single(&text);
    let model = model(&db, file);
    let account = model.class_named("Account").unwrap();
    let (balance, pay) = (Symbol::Property(account.properties[0].id), account.operations[0].id);
    let declared = |symbol| usize::from(symbol_location(&db, file, symbol).unwrap().range.start());
    assert_eq!(declared(balance), text.find("balance").unwrap());
    assert_eq!(declared(Symbol::Parameter(pay, 0)), text.find("amount").unwrap());
    let written = |rule| &text[rule_location(&db, file, rule).unwrap().range];
    assert_eq!(written(Rule::Precondition(pay, 0)), "pre: amount > balance");
    assert_eq!(written(Rule::Invariant(account.id, 0)), "parent");
    let references = sink(&db, diagrams(&db, file)[1]).references;
    let count = |symbol| references.iter().filter(|it| it.symbol == symbol).count();
    assert_eq!(
        [balance, Symbol::Parameter(pay, 0), Symbol::Class(account.id)].map(count),
        [2, 3, 4]
    );
}

#[test]
fn a_slice_is_closed() {
    let text = "class A {\nf(p : Parameter)\n}\nclass Parameter\nclass Counted\nclass Apart
        Parent <|-- A\nA <|-- Child\nNeighbour --> A
        /' context A inv: Counted.allInstances()->notEmpty() context Apart inv: lost '/";
    let (db, file) = testing::single(&wrapped(text));
    let found = slice(&db, file, &[ClassId::named("A")]);
    assert_eq!(
        found.model.class_names(),
        ["A", "Parameter", "Counted", "Parent", "Child", "Neighbour"]
    );
    let roots = ["Counted", "Apart", "Lost"].map(ClassId::named);
    assert_eq!(slice(&db, file, &roots).model.class_names(), ["Counted", "Apart"]);
    let inner = slice(&db, file, &["Counted", "Child"].map(ClassId::named));
    assert!(std::sync::Arc::ptr_eq(&inner.model, &found.model));
    assert!(!found.has_errors && slice(&db, file, &[ClassId::named("Apart")]).has_errors);
}
