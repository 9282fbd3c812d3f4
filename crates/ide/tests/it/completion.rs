use oclave_ide::{completions, hover, signature_help};

use crate::marked::{ATM, ATM_SUITE, ELEVATOR, LIBRARY, marked, with};

/// `words` are offered, except those after a `-`, which are not.
#[track_caller]
fn check(source: &str, words: &str) {
    let mut project = marked(source);
    let (files, before) = (project.files(), project.all_text());
    let (_, offers) = completions(&mut project.db, &files, (project.file, project.offset));
    let labels: Vec<_> = offers.iter().map(|offer| offer.label.as_str()).collect();
    for word in words.split(' ') {
        let (word, is_offered) = word.strip_prefix('-').map_or((word, true), |word| (word, false));
        assert_eq!(labels.contains(&word), is_offered, "`{word}` in {labels:?}");
    }
    assert_eq!(project.all_text(), before);
}

fn in_sequence(line: &str) -> String {
    with(ATM, "a --> atm\n", &format!("a --> atm\n{line}\n"))
}

fn in_rules(line: &str) -> String {
    with(LIBRARY, "note as Rules\n", &format!("note as Rules\n  {line}\n"))
}

fn in_machine(line: &str) -> String {
    with(ELEVATOR, "[*] --> Idle\n", &format!("[*] --> Idle\n{line}\n"))
}

#[test]
fn a_message_offers_the_receivers_operations_and_what_the_sender_knows() {
    check(&in_sequence("atm -> a : ¦"), "update getBalance -withdraw -balance");
    check(&in_sequence("atm -> a : c := get¦"), "getBalance -withdraw");
    check(&in_sequence("atm -> a : update(¦"), "b amount account -newBalance -update");
    check(&in_sequence("atm -> a : update(account.¦)"), "balance getBalance -update");
    check(&in_sequence("opt ¦"), "b amount self");
    check(&in_sequence("atm --> Customer : ¦"), "b true");
    check(&with(ATM, "atm : withdraw(amount)", "atm : ¦"), "withdraw -update");
    check(&with(LIBRARY, "12: borrow(item, loan)", "12: borrow(¦"), "item loan today -loanCopy");
    check(&with(LIBRARY, "3a [member <> null]: validateCopy(copyId)", "3a [member.¦"), "id loans");
}

#[test]
fn ocl_offers_members_the_library_and_locals() {
    check(&in_rules("context Copy inv: book.¦"), "kind copies oclIsKindOf -select -id");
    check(&in_rules("context Book inv: copies->¦"), "select size forAll -first -id");
    check(&in_rules("context Book inv: copies->sel¦(c | c.id > 0)->isEmpty()"), "select");
    check(&in_rules("context Book inv: copies->exists(c | c.¦"), "status isAvailable -lend");
    check(&in_rules("context Book inv: copies->exists(c | ¦"), "c kind");
    check(&in_rules("context Book inv: if copies.¦"), "status");
    check(&in_rules("context Copy inv: let n = id in ¦"), "n status");
    check(&in_rules("context Copy inv: status = Status::¦"), "available checkedOut");
    check(&in_rules("context Copy inv: status = ¦"), "available");
    check(&in_rules("context Copy inv: St¦"), "Status");
    check(&in_rules("context ¦"), "Copy Member");
    check(&in_rules("context Copy::¦"), "lend status");
    check(&with(ATM, "pre: amount > 0", "post: ¦"), "result amount account");
    check(&format!("{ATM}=== a.ocl\nimport 'main.puml'\ncontext ATM inv: account.¦\n"), "balance");
}

#[test]
fn diagrams_offer_their_elements_directives_and_keywords() {
    check(&in_sequence("atm -> ¦"), "a Customer -alt");
    check(&in_sequence("¦"), "atm alt");
    check(&in_sequence("participant \"x : ¦"), "Account ATM");
    check(&in_machine("Idle --> Mov¦"), "MovingFast Load -Mov");
    check(&in_machine("Idle --> Idle : ¦"), "pressButton after");
    check(&in_machine("Idle --> Idle : pressButton(b, r) [¦"), "b r currentFloor");
    check(&in_machine("Idle --> Idle : reachFloor / addToWeight(¦"), "targetFloor");
    check(&in_machine("'@¦"), "context allow");
    check(&in_machine("'@allow dead-¦"), "dead-guard amp");
    check(&with(ATM, "'@context ATM::withdraw", "'@context ATM::¦"), "withdraw");
    check(&with(ATM, "balance : Integer", "balance : ¦"), "Integer ATM");
    check("@startuml\n'@import ¦\n@enduml\n=== lib/a.puml\n", "lib/a.puml -main.puml");
    check("@startuml\nAnn -> Bob : hello ¦\n@enduml\n", "-Ann -alt");
}

#[test]
fn activities_objects_markdown_and_new_files_have_completion_too() {
    let activity = |line| {
        format!("{ATM}@startuml act\n'@context ATM::withdraw\nstart\n{line}\nstop\n@enduml\n")
    };
    check(&activity(":result := account.¦"), "balance");
    check(&activity("if (¦"), "amount account");
    check(&activity("while (account.¦) is (yes)\nendwhile"), "balance");
    check(
        &format!("{ATM}@startuml o\nobject \"a : Account\" as a {{\n  ¦\n}}\n@enduml\n"),
        "balance",
    );
    check(&format!("=== a.md\n```plantuml\n{}```\n", in_sequence("atm -> a : ¦")), "update");
    check(&in_sequence("atm -> a : update(¦").replace('\n', "\r\n"), "amount");
    check("¦", "@startuml");
    check("@startuml\n¦", "class participant");
    check(
        "@startuml\nclass A {\n  n : Integer\n}\nnote right of A\n  inv: ¦\nend note\n@enduml\n",
        "n",
    );
    check("@startuml\nclass A {\n  n : Integer\n}\nnote right of A\n  inv: self.¦\n@enduml\n", "n");
}

#[test]
fn suites_offer_objects_operations_and_keywords() {
    let suite = |old, new| with(&format!("{ATM}{ATM_SUITE}"), old, new);
    check(&suite("when  atm.withdraw(1)", "when  atm.¦"), "withdraw");
    check(&suite("when  atm.withdraw(1)", "when  ¦"), "atm a");
    check(&suite("when  atm.withdraw(1)", "wh¦"), "when then");
    check(&suite("a.balance = 0\n", "a.¦\n"), "balance");
    check(&suite("{ balance = 0 }", "{ ¦"), "balance atm");
    check(&suite("a : Account { balance = 0 }", "a : ¦"), "Account");
    check(&suite("of withdraw {", "of ¦"), "withdraw");
    check(&format!("{ELEVATOR}=== main.suite\ntest t of control {{\n  then in ¦\n}}\n"), "Idle");
}

#[test]
fn signature_help_follows_the_argument() {
    let check = |source: String, signature: &str, argument| {
        let mut project = marked(&source);
        let help = signature_help(&mut project.db, project.file, project.offset).unwrap();
        assert_eq!((help.overloads[0].signature().as_str(), help.argument), (signature, argument));
    };
    check(in_sequence("atm -> a : update(¦"), "update(newBalance : Integer)", 0);
    check(
        with(LIBRARY, "12: borrow(item, loan)", "12: borrow(f(1, 2), ¦"),
        "borrow(item : Copy, loan : Loan)",
        1,
    );
    check(
        in_rules("context Copy inv: 'a,b'.substring(1, ¦"),
        "substring(Integer, Integer) : String",
        1,
    );
}

#[test]
fn hover_shows_types_contracts_frames_and_knowledge() {
    let check = |source: String, expected: &[&str]| {
        let mut project = marked(&source);
        let lines = hover(&mut project.db, project.file, project.offset).unwrap().lines;
        assert_eq!(lines.iter().map(|line| line.trim()).collect::<Vec<_>>(), expected);
    };
    let contract = [
        "Account::update(newBalance : Integer)",
        "pre: newBalance >= 0",
        "post: balance = newBalance",
        "-- changes balance",
    ];
    check(with(ATM, ": update(b", ": ¦update(b"), &contract);
    check(with(ATM, "alt b >", "alt ¦b >"), &["b : Integer"]);
    check(with(LIBRARY, "loans@pre", "¦loans@pre"), &["Member::loans : Set(Loan) [0..5]"]);
    check(with(LIBRARY, "->isUnique", "->¦isUnique"), &["isUnique(x | value) : Boolean"]);
    let causes = [
        "-- causes of this guard:",
        "actualWeight <= Elevator::minWeight",
        "-- through the steps that change actualWeight:",
        "actualWeight@pre + w <= Elevator::minWeight -- in insertWeight(w)",
        "actualWeight@pre - w <= Elevator::minWeight -- in removeWeight(w)",
    ];
    let elevator = include_str!("../../../../tests/models/elevator.puml");
    check(with(elevator, "[actualWeight <= min", "[actualWeight <¦= min"), &causes);
    let sender = [
        "atm : ATM",
        "-- knows here:",
        "b : Integer",
        "amount : Integer",
        "a : Account",
        "account : Account",
    ];
    check(with(ATM, "  atm -> a : update", "  ¦atm -> a : update"), &sender);
    let receiver = [
        "a : Account",
        "-- knows here:",
        "newBalance : Integer",
        "balance : Integer",
        "atm : ATM [0..1]",
    ];
    check(with(ATM, "-> a : update", "-> ¦a : update"), &receiver);
    let numbered = [
        "cm : CopyManager",
        "-- knows here:",
        "copyId : Integer",
        "memberManager : MemberManager",
        "copies : Set(Copy)",
    ];
    check(with(LIBRARY, "cm --> cm : 3a/4", "¦cm --> cm : 3a/4"), &numbered);
}
