mod behaviours;
mod changes;
mod corpus;
mod expressions;
mod objects;
mod violations;

use oclave_eval::{Answer, Unanswered, answer};
use oclave_model::{Database, SourceFile, testing};

fn open(model: &str) -> (Database, SourceFile) {
    let (db, file) = testing::single(model);
    assert_eq!(oclave_model::file_diagnostics(&db, file), []);
    (db, file)
}

/// Each line of `cases` is `expression => literal`, with `open` before a value that is only a witness. The
/// literal must also read back as itself.
#[track_caller]
fn check(model: &str, cases: &str) {
    let (db, file) = open(model);
    let value = |expression: &str| match answer(&db, file, None, expression) {
        Ok(Answer { literal, is_open }) => {
            format!("{}{literal}", if is_open { "open " } else { "" })
        }
        Err(error) => format!("{error:?}"),
    };
    let mut failures = Vec::new();
    for case in cases.lines() {
        let (expression, expected) = case.trim().split_once(" => ").unwrap();
        let literal = expected.trim_start_matches("open ");
        for (expression, expected) in [(expression, expected), (literal, literal)] {
            if value(expression) != expected {
                failures.push(format!("{expression} gives {}, not {expected}", value(expression)));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[track_caller]
fn error_of(model: &str, expression: &str) -> String {
    let (db, file) = open(model);
    match answer(&db, file, None, expression) {
        Err(Unanswered::Limit(limit)) => limit.to_string(),
        other => panic!("{expression} gives {other:?}"),
    }
}
