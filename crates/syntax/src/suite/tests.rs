use super::*;
use crate::ocl::Expression;

/// One line for each test, clause and error.
fn outline(text: &str) -> String {
    let parsed = parse_suite(text, 0.into());
    let mut lines = Vec::new();
    for test in &parsed.tree {
        let state = if test.is_broken { " broken" } else { "" };
        lines.push(format!("{} of {}{state}", test.name.text, test.diagram.text));
        lines.extend(test.clauses.iter().map(|clause| describe(&clause.kind, text)));
    }
    lines.extend(
        parsed.errors.iter().map(|error| format!("{}: {}", &text[error.range], error.message)),
    );
    lines.join("\n")
}

fn describe(kind: &ClauseKind, text: &str) -> String {
    let source = |expression: &Expression| &text[expression.range];
    let given = |given: &Given| match given {
        Given::Object { name, class, values } => {
            let values: Vec<_> =
                values.iter().map(|it| (it.name.text.as_str(), source(&it.value))).collect();
            format!("{}:{class}{values:?}", name.text)
        }
        Given::Static { class, property, value } => {
            format!("{class}.{}={}", property.text, source(value))
        }
    };
    let step = |step: &Step| match step {
        Step::Call(call) => format!("call {}", source(call)),
        Step::Words(words) => format!("words {}", words.text),
        Step::After { amount, unit } => format!("{} x {unit}", source(amount)),
    };
    match kind {
        ClauseKind::Given(all) => all.iter().map(given).collect::<Vec<_>>().join(" "),
        ClauseKind::Setup(it) => format!("setup {}", step(it)),
        ClauseKind::When(it) => format!("when {}", step(it)),
        ClauseKind::Assume { words, holds } => format!("{} is {holds}", words.text),
        ClauseKind::Input(Input::Value(value)) => format!("input {}", source(value)),
        ClauseKind::Input(Input::Throws(name)) => format!("raise {}", name.text),
        ClauseKind::Witness(value) => format!("witness {}", source(value)),
        ClauseKind::Sends(calls) => format!("{:?}", calls.iter().map(source).collect::<Vec<_>>()),
        ClauseKind::Then(Expectation::Holds(condition)) => format!("holds {}", source(condition)),
        ClauseKind::Then(Expectation::Words(words)) => format!("see {}", words.text),
        ClauseKind::Then(Expectation::Throws(name)) => format!("catch {}", name.text),
        ClauseKind::Then(Expectation::Refused) => "refused".into(),
        ClauseKind::Then(Expectation::States(all)) => {
            format!("{:?}", all.iter().map(|it| &it.text).collect::<Vec<_>>())
        }
    }
}

#[test]
fn every_clause() {
    let text = r#"-- heading
test all of "cash point" {
  given atm : ATM { account = a, notes = Set{5, 10} }, input : bank::X,
        y : Y {}
  given Bank::rate = 3 -- static
  setup input.deposit(5)
  when "press \"go\"" when after 2 s
  assume not "jammed" assume "open"
  input -42
  input throws Timeout
  witness 7
  sends a.getBalance(), a.update(0, 1)
  sends nothing
  then if a.input
  then x else y endif
  then "done" then throws Late then refused
  then in Idle, "Door open"
}"#;
    let expected = r#"all of cash point
atm:ATM[("account", "a"), ("notes", "Set{5, 10}")] input:bank::X[] y:Y[]
Bank.rate=3
setup call input.deposit(5)
when words press "go"
when 2 x 1000
jammed is false
open is true
input -42
raise Timeout
witness 7
["a.getBalance()", "a.update(0, 1)"]
[]
holds if a.input
  then x else y endif
see done
catch Late
refused
["Idle", "Door open"]"#;
    assert_eq!(outline(text), expected);
    assert_eq!(
        outline(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).replace('\r', ""),
        expected
    );
}

#[test]
fn a_broken_test_costs_only_itself() {
    for (broken, error) in [
        ("test a of d {\n when x.\n}", ".: expected a name after `.`"),
        ("test a of d {\n when x.f()", "test a of d {: this test is never closed"),
        ("test a of d {\n given x : X { v = 1\n}", "this `given` is not complete"),
        ("test a of d {\n wen x.f()\n}", "wen: expected a clause, found `wen`"),
        ("test a of d {\n when after 5\n}", "5: `5` does not fit here"),
        ("test a {\n}", "{: `{` does not fit here"),
        ("stray", "stray: expected `test`, found `stray`"),
    ] {
        let text = format!("{broken}\ntest b of d {{ then refused }}\n");
        let (parsed, outline) = (parse_suite(&text, 0.into()), outline(&text));
        let sound: Vec<_> = parsed.tree.iter().filter(|test| !test.is_broken).collect();
        assert_eq!((sound.len(), parsed.errors.len()), (1, 1), "{outline}");
        assert!(outline.contains("b of d\nrefused") && outline.ends_with(error), "{outline}");
    }
}

#[test]
fn merge_conflicts_are_named() {
    let text = "test a of d {\n<<<<<<< ours\n then x = 1\n=======\n then x =\n>>>>>>> theirs\n}\ntest b of d {}";
    let parsed = parse_suite(text, 0.into());
    assert_eq!(parsed.tree.iter().map(|test| test.is_broken).collect::<Vec<_>>(), [true, false]);
    let marked: Vec<_> = parsed.errors.iter().map(|error| &text[error.range]).collect();
    assert_eq!(marked, ["<<<<<<< ours", "=======", ">>>>>>> theirs"]);
    assert!(parsed.errors.iter().all(|error| error.message.contains("merge conflict")));
}

#[test]
fn parts_start_at_tests() {
    let text = "-- test x of y\ntest a of d {\n then\n test = 1\n}\n  test b of d {}\n";
    let parts: Vec<_> = split_suite(text).into_iter().map(|part| &text[part]).collect();
    assert_eq!(
        parts,
        ["-- test x of y\n", "test a of d {\n then\n test = 1\n}\n", "  test b of d {}\n"]
    );
}

#[test]
fn quoted_names_read_back() {
    for name in [
        "plain",
        "when",
        "and",
        "mod",
        "two words",
        "it's",
        "a\"b\\c\n",
        "9",
        "größe",
        "",
        "refused",
        "_'x'",
    ] {
        let (quoted, title) = (quote_name(name), quote_title(name));
        let text = format!(
            "test {quoted} of {title} {{ given {quoted} : X then in {title} then {quoted} }}"
        );
        assert_eq!(
            outline(&text),
            format!("{name} of {name}\n{name}:X[]\n[{name:?}]\nholds {quoted}")
        );
    }
}
