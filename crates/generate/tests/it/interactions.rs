//! What typed sequence and communication diagrams mean.

use crate::harness::{Case, assert_has, assert_one, typed};

const SHOP: &str = "class Shop {
  total : Integer
  buy(n : Integer) : Integer
  add(n : Integer)
  clear()
}
class Item {
  price : Integer
  cost() : Integer {query}
  reprice(n : Integer)
}
class Log {
  count : Integer
  write(n : Integer)
}
class Receipt {
  sum : Integer
}
Shop \"1 shop\" -- \"* items\" Item
Shop \"1 shop\" -- \"1 log\" Log
Shop \"0..1 shop\" -- \"* receipts\" Receipt
note as N
  context Item inv: price > 0
  context Item::cost() : Integer body: price
  context Item::reprice(n : Integer) post: price = price@pre + 1
  context Log::write(n : Integer) post: count = count@pre + n
  context Shop::add(n : Integer) post: total = total@pre + n
end note";

const CAST: &str = "actor User\nparticipant \"shop : Shop\" as shop\n";

fn buy(body: &str) -> Case {
    typed(SHOP, "Shop::buy", &format!("{CAST}User -> shop : buy(n)\n{body}"))
}

/// Whether the model agrees with a test of a shop with total 10, a log at 0, and items at 3 and 4.
#[track_caller]
fn agrees(case: Case, steps: &str) {
    assert_eq!(case.complaints(), [""; 0]);
    let given = "given s : Shop { total = 10, log = l, items = Set{a, b} }, l : Log { count = 0 }, a : Item { price = 3 }, b : Item { price = 4 }";
    let case = case.with_suite(&format!("test t of it {{\n{given}\n{steps}\n}}"));
    assert_eq!(case.stale().iter().map(|it| &it.message).collect::<Vec<_>>(), [""; 0]);
    assert!(case.task("").report(None).tests[0].passes());
}

#[test]
fn a_call_without_a_reply_returns_when_its_caller_next_sends() {
    let body = "shop -> log : write(n)\nalt log.count > 4\nshop --> User : 1\nelse\nshop --> User : 0\nend";
    agrees(
        buy(body),
        "when s.buy(5)\nsends l.write(5)\nthen result = 1 and l.count = 5 and s.total = 10",
    );
}

#[test]
fn a_reply_inside_a_fragment_skips_the_rest_of_the_call() {
    let body = "opt n < 0\nshop --> User : 0\nend\nshop -> log : write(n)\nshop --> User : n";
    agrees(buy(body), "when s.buy(-1)\nsends nothing\nthen result = 0");
    agrees(buy(body), "when s.buy(2)\nsends l.write(2)\nthen result = 2");
    assert_eq!(buy(body).statuses("amp"), ["n_below_0 covered", "n_at_least_0 covered"]);
}

#[test]
fn return_answers_the_latest_activation() {
    let body = "activate shop\nshop -> log ++ : write(2)\nreturn\nreturn log.count";
    agrees(buy(body), "when s.buy(1)\nthen result = 2");
}

#[test]
fn an_inner_call_does_not_overwrite_a_parameter_of_the_same_name() {
    let body =
        "shop -> shop ++ : add(n + 1)\nshop -> log : write(n)\ndeactivate shop\nshop --> User : n";
    agrees(buy(body), "when s.buy(1)\nthen result = 1 and l.count = 2 and s.total = 12");
}

#[test]
fn a_loop_over_a_collection_visits_each_element() {
    let body = "participant \"item : Item\" as item\nshop -> shop : sum := 0\nloop item : items\nshop -> item : c := cost()\nshop -> shop : sum := sum + c\nend\nshop --> User : sum";
    agrees(buy(body), "when s.buy(1)\nsends b.cost(), a.cost()\nthen result = 7");
    assert_eq!(buy(body).statuses("amp").len(), 3);
    assert_eq!(buy(body).full_suite("amp,coll").matches("test ").count(), 3);
}

#[test]
fn a_call_on_a_collection_goes_to_each_element() {
    let body = "collections items\nshop -> items : reprice(n)\nitems --> shop\nshop --> User : 0";
    agrees(buy(body), "when s.buy(1)\nthen a.price = 4 and b.price = 5");
    buy(body).full_suite("");
}

#[test]
fn a_result_that_depends_on_the_order_of_a_set_is_not_expected() {
    let body = "participant \"item : Item\" as item\nshop -> shop : last := 0\nloop item : items\nshop -> item : last := cost()\nend\nshop --> User : last";
    let report = buy(body).generate("coll").report;
    let mut with_two =
        report.tests.iter().map(|test| &test.steps().1[0]).filter(|step| step.messages.len() > 1);
    assert!(with_two.next().unwrap().result.as_ref().unwrap().is_open);
}

#[test]
fn break_leaves_the_loop() {
    let body = "shop -> shop : i := 0\nloop i < n\nbreak i = 1\nshop -> log : write(9)\nend\nshop -> shop : i := i + 1\nend\nshop --> User : i";
    agrees(buy(body), "when s.buy(5)\nthen result = 1 and l.count = 9");
    agrees(buy(body), "when s.buy(1)\nthen result = 1 and l.count = 0");
}

#[test]
fn a_loop_is_covered_at_its_stated_bounds() {
    let case = buy("loop 1, 5\nshop -> log : write(1)\nend\nshop --> User : 0");
    let suite = case.full_suite("amp");
    let rounds: Vec<_> =
        suite.split("test ").skip(1).map(|test| test.matches("log.write(1)").count()).collect();
    assert_eq!(rounds, [5, 2, 1]);
    assert_eq!(
        buy("loop 3 times\nshop -> log : write(1)\nend\nshop --> User : 0").statuses("amp").len(),
        1
    );
}

#[test]
fn par_accepts_either_order() {
    let body = "par\nshop -> log : write(1)\nelse\nshop -> log : write(2)\nend\nshop --> User : 0";
    agrees(buy(body), "when s.buy(1)\nsends l.write(2), l.write(1)\nthen l.count = 3");
}

#[test]
fn a_created_object_has_the_given_values() {
    let body = "participant \"r : Receipt\" as r\nshop -> r ** : create(sum = n + 1, shop = self)\nshop --> User : r.sum";
    agrees(buy(body), "when s.buy(1)\nthen result = 2 and s.receipts->one(sum = 2)");
    assert_has(&buy(body).full_suite("amp"), &["shop.receipts->any(true).sum = "]);
}

#[test]
fn a_destroyed_object_is_gone() {
    let case = buy("participant \"r : Receipt\" as r\ndestroy r\nshop --> User : 0");
    assert_has(&case.full_suite("amp"), &["Receipt.allInstances()->excludes(r)"]);
}

#[test]
fn a_quoted_guard_is_a_choice_of_the_environment() {
    let case = buy("alt \"card is swallowed\"\nshop --> User : 0\nelse\nshop --> User : n\nend");
    assert_has(
        &case.full_suite("amp"),
        &["assume \"card is swallowed\"", "assume not \"card is swallowed\""],
    );
}

#[test]
fn each_message_from_outside_is_a_step_of_a_scenario() {
    let case = typed(
        SHOP,
        "Shop",
        &format!("{CAST}User -> shop : add(x)\nUser -> shop : add(x + 1)\nUser -> shop : add(7)"),
    );
    agrees(
        Case::new(case.text()),
        "when s.add(1)\nthen s.total = 11\nwhen s.add(2)\nwhen s.add(7)\nthen s.total = 20",
    );
    assert_eq!(case.full_suite("").matches("when ").count(), 3);
}

#[test]
fn ref_runs_another_diagram_on_the_same_lifelines() {
    let inner = "@startuml audit\nparticipant \"shop : Shop\" as s\nopt n > 3\ns -> log : write(n)\nend\n@enduml\n";
    let case = Case::new(&format!(
        "{}{inner}",
        buy("participant log\nref over shop, log : audit\nshop --> User : 0").text()
    ));
    assert!(
        case.statuses("amp")
            .starts_with(&["n_above_3 covered".into(), "n_at_most_3 covered".into()])
    );
    agrees(case, "when s.buy(4)\nthen l.count = 4");
    assert_one(
        &buy("ref over shop : nowhere\nshop --> User : 0").complaints(),
        &["unknown-name `nowhere`"],
    );
}

#[test]
fn a_receiver_follows_the_contract_of_its_own_class() {
    let classes = "class Till {\n fee() : Integer\n}\nabstract class Card {\n rate() : Integer {query}\n}\nclass Gold\nclass Plain\nCard <|-- Gold\nCard <|-- Plain\nTill --> Card
note as N\n context Gold::rate() : Integer body: 1\n context Plain::rate() : Integer body: 5\nend note";
    let case = typed(
        classes,
        "Till::fee",
        "[-> Till : fee()\nTill -> card : r := rate()\nalt r > 2\n[<-- Till : r\nelse\n[<-- Till : 0\nend",
    );
    assert_has(
        &case.full_suite("amp"),
        &["card : Gold", "card : Plain", "result = 5", "result = 0"],
    );
}

#[test]
fn two_lifelines_may_be_one_object() {
    let classes = "class Bank {\n move(from : Account, to : Account) : Boolean\n}\nclass Account {\n balance : Integer\n add(n : Integer)\n}
note right of Account::add\n post: balance = balance@pre + n\nend note";
    let body = "[-> Bank : move(from, to)\nBank -> Bank : old := from.balance\nBank -> from : add(-1)\nBank -> to : add(1)\nalt from.balance = old\n[<-- Bank : false\nelse\n[<-- Bank : true\nend";
    assert_has(
        &typed(classes, "Bank::move", body).full_suite("amp"),
        &["bank.move(from, from)", "bank.move(from, to)"],
    );
}

#[test]
fn a_diagram_may_leave_out_the_call_of_its_operation() {
    agrees(
        typed(SHOP, "Shop::add", "Shop -> log : write(n)"),
        "when s.add(2)\nthen l.count = 2 and s.total = 12",
    );
}

#[test]
fn threads_and_iteration_in_a_communication_diagram() {
    let body = "object \"shop : Shop\" as shop\nobject log\nobject \"i : Item\" as i\nactor User\nallowmixing\nUser --> shop : add(n)
shop --> log : 1a: write(1)\\n1b: write(2)\\n2 [n > 0]: write(n)\nshop --> i : 2/A1 *[i : items]: reprice(n)";
    let body = format!("allowmixing\n{body}");
    agrees(typed(SHOP, "Shop::add", &body), "when s.add(4)\nthen l.count = 7 and a.price = 4");
    agrees(typed(SHOP, "Shop::add", &body), "when s.add(0)\nthen l.count = 3 and b.price = 5");
}

#[test]
fn a_value_that_has_not_arrived_is_a_gap() {
    assert_one(
        &buy("shop -> log : write(1)\nlog -> shop : add(total)").complaints(),
        &["dataflow-gap `total`", "only `shop` has it"],
    );
    let partial = buy("opt n > 0\nshop -> shop : x := 1\nend\nshop --> User : x");
    assert_one(&partial.complaints(), &["dataflow-gap `x`", "on the path where n <= 0"]);
    assert_one(&buy("shop -> log : write(nothing)").complaints(), &["unknown-name `nothing`"]);
}

#[test]
fn a_sender_needs_a_way_to_its_receiver() {
    let case = buy("participant \"r : Item\" as r\nshop -> log : write(1)\nlog -> r : reprice(1)");
    assert_one(&case.complaints(), &["missing-link", "`log` has no way to reach `r`"]);
}

#[test]
fn one_mistake_in_a_label_gives_one_error() {
    for (body, code) in [
        ("shop -> log : wrote(n)\nlog --> shop\nshop --> User : 0", "unknown-name `wrote`"),
        ("shop -> log : write(true)\nshop --> User : 0", "type-mismatch `true`"),
        ("shop -> log : x := write(1)\nshop --> User : x", "type-mismatch `x`"),
        ("alt n\nshop --> User : 0\nend", "type-mismatch `n`"),
        ("alt enough money\nshop --> User : 0\nend", "syntax"),
        ("shop -> log : write(\nlog --> shop\nshop --> User : 0", "syntax"),
        (
            "shop -> stranger : write(1)\nstranger --> shop : 1\nshop --> User : 0",
            "unknown-name `stranger`",
        ),
        ("shop --> User : 0\nUser -> shop : clear()", "type-mismatch `clear`"),
    ] {
        assert_one(&buy(body).complaints(), &[code]);
    }
}
