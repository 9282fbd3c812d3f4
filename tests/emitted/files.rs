//! Generating again loses nobody's work.

use super::runner::Bench;
use super::runner::Language::Python;

fn emitted() -> Bench {
    let bench = Bench::new("examples/atm", Python);
    bench.emit().succeeds();
    bench
}

#[test]
fn the_users_driver_stays_while_the_rest_follows_the_model() {
    let bench = emitted();
    bench.project.write("tests/atm_driver.py", "mine");
    bench.replace("atm.puml", "  balance : Integer", "  balance : Integer\n  freeze()");
    bench.emit().succeeds();
    assert_eq!(bench.project.read("tests/atm_driver.py"), "mine");
    assert!(bench.project.read("tests/atm_default_driver.py").contains("call_account_freeze"));
}

#[test]
fn an_edited_file_stops_everything() {
    let bench = emitted();
    bench.replace("tests/test_atm.py", "assert result", "assert result is True");
    bench.replace("atm.puml", "  balance : Integer", "  balance : Integer\n  freeze()");
    let files = || {
        ["tests/test_atm.py", "tests/atm_default_driver.py", "atm.suite"]
            .map(|it| bench.project.read(it))
    };
    let before = files();
    assert_ne!(bench.emit().says("`test_atm.py` was edited").status, Some(0));
    assert_eq!(files(), before);
}

#[test]
fn a_file_of_the_same_name_is_not_overwritten() {
    let bench = Bench::new("examples/atm", Python);
    bench.project.write("tests/test_atm.py", "mine");
    assert_ne!(bench.emit().says("oclave did not write it").status, Some(0));
    assert_eq!(bench.project.read("tests/test_atm.py"), "mine");
    assert!(!bench.project.path("tests/atm_driver.py").exists());
}

#[test]
fn formatting_and_line_endings_are_not_edits() {
    let bench = emitted();
    for (old, new) in [("\n", "\r\n"), ("\"", "'"), ("    ", "\t")] {
        bench.replace("tests/test_atm.py", old, new);
    }
    let formatted = bench.project.read("tests/test_atm.py");
    bench.emit().succeeds();
    assert_eq!(bench.project.read("tests/test_atm.py"), formatted);
}

#[test]
fn a_users_template_replaces_the_built_in_one() {
    let bench = emitted();
    bench.project.write("oclave.toml", "[emit]\ntemplates = \"own\"\n");
    let template =
        "{% for test in tests %}\n{{ test.sections[1].statements | last | code }}\n{% endfor %}";
    bench.project.write("own/pytest/tests.jinja", template);
    bench.emit().succeeds();
    let text = bench.project.read("tests/test_atm.py");
    assert!(
        text.lines().skip(1).all(|line| line.starts_with("result = driver.call_atm_withdraw("))
    );
    assert!(text.lines().count() > 2);

    bench.project.write("own/pytest/tests.jinja", "\n{{ tsets }}");
    assert_ne!(bench.emit().says("pytest/tests.jinja:2").status, Some(0));
    assert_eq!(bench.project.read("tests/test_atm.py"), text);
}
