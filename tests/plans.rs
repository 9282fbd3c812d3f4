//! Plans for a manual tester.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::{ATM, Project, run};

const ORDER: &str = "@startuml order
actor Buyer
'@req SHOP-1
Buyer -> Shop : order <b>two</b> books
alt in stock
  Shop --> Buyer : total | a < b & *c*
  note right : within 2 s
else @SUM(A1)
  Shop --> Buyer : sorry
end
@enduml
";

/// Each scenario of each file as Cucumber's parser reads it: its name, its tags and its steps.
fn scenarios(project: &Project, files: &[PathBuf]) -> Vec<Value> {
    let script = "import json, sys
from gherkin.parser import Parser
from gherkin.pickles.compiler import Compiler
documents = [{**Parser().parse(open(path, encoding='utf-8').read()), 'uri': path} for path in sys.argv[1:]]
pickles = [pickle for document in documents for pickle in Compiler().compile(document)]
print(json.dumps([[it['name'], [tag['name'] for tag in it['tags']], [[step['type'], step['text']] for step in it['steps']]] for it in pickles]))";
    run(project.command("python3").args(["-c", script]).args(files))
        .succeeds()
        .json()
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn cucumber_reads_the_gherkin() {
    let project = Project::new(&[("shop.puml", ORDER), ("atm.puml", ATM)]);
    project.oclave("generate shop.puml --emit gherkin --out plans").succeeds();
    project.oclave("generate atm.puml --emit gherkin --out plans").succeeds();
    let found = scenarios(&project, &["plans/shop.feature".into(), "plans/atm.feature".into()]);
    let steps = [
        ["Context", "in stock"],
        ["Action", "Buyer sends Shop: order two books"],
        ["Outcome", "Shop replies to Buyer: total | a < b & *c*"],
        ["Outcome", "Note: within 2 s"],
    ];
    assert_eq!(found[0], serde_json::json!(["order_in_stock", ["@SHOP-1"], steps]));
    assert_eq!(found.len(), 4);
    assert!(found[3].to_string().contains(r#"["Outcome","result = false"]"#), "{}", found[3]);
}

#[test]
fn model_text_stays_text() {
    let project = Project::new(&[("shop.puml", ORDER)]);
    project.oclave("generate shop.puml --emit markdown --out .").succeeds();
    assert!(project.read("shop.plan.md").contains(r"| 1 | in stock | Buyer sends Shop: order two books | Shop replies to Buyer: total \| a \< b \& \*c\*<br>Note: within 2 s |"));
    project.oclave("generate shop.puml --emit csv --out .").succeeds();
    let script = "import csv; print([(row['Arrange'], len(row)) for row in csv.DictReader(open('shop.plan.csv'))])";
    run(project.command("python3").args(["-c", script]))
        .prints(r#"[('in stock', 9), ("'@SUM(A1)", 9)]"#);
}

#[test]
fn a_plan_that_a_tester_filled_in_is_kept() {
    for (format, file) in
        [("gherkin", "shop.feature"), ("markdown", "shop.plan.md"), ("csv", "shop.plan.csv")]
    {
        let project = Project::new(&[("shop.puml", ORDER)]);
        let command = format!("generate shop.puml --emit {format} --out .");
        project.oclave(&command).succeeds();
        project.oclave(&format!("{command} --check")).succeeds();
        let filled_in = project.read(file).replace("sorry", "sorry PASSED");
        project.write(file, &filled_in);
        project.oclave(&command).exits(2).says("was edited");
        assert_eq!(project.read(file), filled_in);
    }
}

/// A copy of the corpus, and the files in it that PlantUML accepts as behaviours.
fn corpus() -> (Project, Vec<(String, String)>) {
    let (project, source) =
        (Project::new(&[]), Path::new(&std::env::var("OCLAVE_CORPUS").unwrap()).join("plantuml"));
    run(project.command("cp").arg("-r").arg("--no-preserve=mode").arg(source.join(".")).arg("."))
        .succeeds();
    project.write("oclave.toml", "");
    let manifest = project.read("MANIFEST.tsv");
    let rows = manifest.lines().filter_map(|line| match line.split('\t').collect::<Vec<_>>()[..] {
        [file, kind @ ("sequence" | "state" | "activity"), "ok"] => {
            Some((file.to_owned(), kind.to_owned()))
        }
        _ => None,
    });
    let rows = rows.collect();
    (project, rows)
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_gives_plans_that_cucumber_reads() {
    let (project, files) = corpus();
    let (mut features, mut empty, mut tests) = (Vec::new(), Vec::new(), 0);
    for (index, (file, _)) in files.iter().enumerate() {
        let out = format!("plans/{index}");
        let report = project
            .oclave_with(&[
                "generate", file, "--emit", "gherkin", "--out", &out, "--format", "json",
            ])
            .succeeds()
            .json();
        let statuses = report["obligations"].as_array().unwrap().iter().map(|it| &it["status"]);
        assert!(statuses.clone().all(|status| status != "uncovered"), "{file}");
        match report["tests"].as_array().unwrap().len() {
            0 => empty.push(file),
            count => tests += count,
        }
        features.extend(
            fs::read_dir(project.path(&out))
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().path()),
        );
    }
    println!(
        "{} of {} files give {tests} tests; these give none: {empty:#?}",
        files.len() - empty.len(),
        files.len()
    );
    assert!(empty.len() * 50 <= files.len());
    let found = scenarios(&project, &features);
    assert_eq!(found.len(), tests);
    assert!(found.iter().all(|scenario| scenario[2].to_string().contains("\"Outcome\"")));
}

/// Counts paths from the lines alone, up to the `end` or `else` that closes them. `None` for a fragment
/// that this cannot count.
fn count_paths<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Option<(usize, bool)> {
    let mut paths = 1;
    while let Some(line) = lines.next() {
        match line.split([' ', '\t', '#']).next().unwrap() {
            "alt" | "opt" => {
                let mut operands = vec![count_paths(lines)?];
                while operands.last().unwrap().1 {
                    operands.push(count_paths(lines)?);
                }
                paths *= operands.iter().map(|(count, _)| count).sum::<usize>()
                    + usize::from(operands.len() == 1);
            }
            "group" => paths *= count_paths(lines).filter(|(_, has_else)| !has_else)?.0,
            "else" => return Some((paths, true)),
            "end"
                if !["note", "box", "ref", "legend", "title"]
                    .iter()
                    .any(|word| line.ends_with(word)) =>
            {
                break;
            }
            "loop" | "break" | "par" | "critical" | "!if" | "!include" | "/'" => return None,
            _ => {}
        }
    }
    Some((paths, false))
}

#[test]
#[ignore = "needs the corpus"]
fn a_corpus_diagram_with_alt_gets_one_test_for_each_path() {
    let (project, files) = corpus();
    let mut folders = std::collections::BTreeSet::new();
    for (file, _) in files.iter().filter(|(_, kind)| kind == "sequence") {
        let text = project.read(file).to_lowercase();
        let lines = || text.lines().map(str::trim);
        let guards = lines().filter_map(|line| {
            ["alt ", "opt ", "else "].iter().find_map(|word| line.strip_prefix(word))
        });
        let guards: Vec<_> = guards
            .map(|guard| guard.replace("not ", "").replace("!=", "==").replace('!', ""))
            .collect();
        let is_independent =
            guards.iter().enumerate().all(|(index, guard)| !guards[..index].contains(guard));
        let is_plain = is_independent
            && text.matches("@startuml").count() == 1
            && lines().any(|line| line.starts_with("alt"));
        if let Some((paths @ ..=32, _)) = count_paths(&mut lines()).filter(|_| is_plain) {
            let report = project
                .oclave_with(&["generate", file, "--dry-run", "--format", "json"])
                .succeeds()
                .json();
            assert_eq!(report["tests"].as_array().unwrap().len(), paths, "{file}");
            folders.insert(file.split('/').next());
        }
    }
    assert!(folders.len() >= 3, "{folders:?}");
}
