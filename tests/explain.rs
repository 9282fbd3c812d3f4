//! The reference of diagnostics is true.

use oclave_model::Code;

use crate::harness::Project;

fn fenced<'a>(text: &'a str, language: &str) -> Option<&'a str> {
    text.split_once(&format!("```{language}\n"))?.1.split("```").next()
}

#[test]
fn each_example_raises_its_code_and_no_other() {
    let project = Project::new(&[("oclave.toml", "")]);
    for code in Code::ALL {
        project.write(
            &format!("{}.puml", code.name()),
            fenced(code.explanation(), "plantuml").unwrap(),
        );
        if let Some(suite) = fenced(code.explanation(), "suite") {
            project.write(&format!("{}.suite", code.name()), suite);
        }
    }
    let found = project.oclave("check --format json").json();
    let raised = found["diagnostics"].as_array().unwrap().iter().map(|it| {
        format!(
            "{} raises {}",
            it["file"].as_str().unwrap().split('.').next().unwrap(),
            it["code"].as_str().unwrap()
        )
    });
    let mut raised: Vec<_> = raised.collect();
    let mut expected: Vec<_> =
        Code::ALL.iter().map(|code| format!("{0} raises {0}", code.name())).collect();
    raised.sort();
    expected.sort();
    assert_eq!(raised, expected, "{found:#}");
}

#[test]
fn the_reference_page_is_what_explain_prints() {
    let printed = Project::new(&[]).oclave("explain").succeeds().stdout;
    assert!(
        printed == include_str!("../docs/diagnostics.md"),
        "run `oclave explain > docs/diagnostics.md`"
    );
}

#[test]
fn explain_takes_one_code() {
    let project = Project::new(&[]);
    project.oclave("explain dead-guard").succeeds().prints("No run of any size takes this branch");
    project.oclave("explain dead-gard").exits(2).says("dead-guard");
}
