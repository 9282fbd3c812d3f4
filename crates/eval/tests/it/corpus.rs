//! Agreement with the expression tests of USE.

use oclave_eval::{Answer, answer};

/// Where USE departs from OCL 2.4, by what its expected value or the expression shows.
fn departure(expression: &str, expected: &str, ours: &str) -> Option<&'static str> {
    if expression.contains("oclEmpty") {
        return Some("`oclEmpty` is USE's own");
    }
    (expected == "null" && ours == "invalid").then_some("USE has one value for null and invalid")
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_expressions_agree_with_use() {
    let corpus = std::path::PathBuf::from(std::env::var("OCLAVE_CORPUS").unwrap());
    let text = std::fs::read_to_string(corpus.join("use/test_expr.in")).unwrap();
    let (db, file) = crate::open("");
    let value = |expression: &str| match answer(&db, file, None, expression) {
        Ok(Answer { literal, .. }) => literal,
        Err(error) => format!("{expression}: {error:?}"),
    };
    let (mut expression, mut cases, mut failures) = (String::new(), 0, Vec::new());
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let Some(result) = line.strip_prefix("-> ") else {
            expression.extend([line, "\n"]);
            continue;
        };
        let (expected, ours) = (value(result.rsplit_once(" : ").unwrap().0), value(&expression));
        match departure(&expression, &expected, &ours) {
            Some(reason) => println!("case {cases}: {reason}"),
            None if expected != ours => {
                failures.push(format!("{expression}gives {ours}, not {expected}"))
            }
            None => {}
        }
        cases += 1;
        expression.clear();
    }
    assert_eq!(cases, 121);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
