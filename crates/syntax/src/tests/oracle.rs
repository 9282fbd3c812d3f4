//! Real PlantUML as the judge. It is `OCLAVE_PLANTUML`, or else `plantuml` on the path.

use std::io::{Seek, Write};
use std::process::Command;

use super::{ACCEPTED, REJECTED, Verdict, damaged, diagrams, verdict};
use crate::diagram::Kind;
use crate::{FileKind, format};

/// Runs PlantUML once on all of `texts`, with no access to files or the network.
fn plantuml(arguments: &[&str], texts: &[impl AsRef<str>]) -> String {
    let mut input = tempfile::tempfile().unwrap();
    texts.iter().for_each(|text| writeln!(input, "{}", text.as_ref()).unwrap());
    input.rewind().unwrap();
    let output = Command::new(std::env::var_os("OCLAVE_PLANTUML").unwrap_or("plantuml".into()))
        .args(["-charset", "UTF-8"])
        .args(arguments)
        .env("PLANTUML_SECURITY_PROFILE", "SANDBOX")
        .stdin(input)
        .output()
        .expect(
            "these tests need PlantUML: put `plantuml` on the path, or name it in OCLAVE_PLANTUML",
        );
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// PlantUML tells only these kinds apart.
fn coarse(verdict: Verdict) -> Verdict {
    verdict.map(|kind| match kind {
        Kind::Other(name) if name == "empty" => Kind::Class,
        Kind::UseCase | Kind::Other(_) => Kind::Other("".into()),
        kind => kind,
    })
}

/// PlantUML's verdicts, up to the first text that crashes it.
fn their_verdicts(texts: &[impl AsRef<str>]) -> Vec<Verdict> {
    let output = plantuml(&["-syntax"], texts);
    let mut lines = output.lines();
    let mut theirs = Vec::new();
    while let Some(line) = lines.next() {
        theirs.push(match line {
            "ERROR" => Err(lines.next().unwrap().parse().unwrap()),
            "SEQUENCE" => Ok(Kind::Sequence),
            "CLASS" => Ok(Kind::Class),
            "STATE" => Ok(Kind::State),
            "ACTIVITY" => Ok(Kind::Activity),
            _ if line.len() > 3 && line.bytes().all(|byte| byte.is_ascii_uppercase()) => {
                Ok(Kind::Other("".into()))
            }
            _ => continue,
        });
    }
    theirs
}

/// Each text's verdict here, then PlantUML's.
pub(super) fn verdicts(texts: &[impl AsRef<str>]) -> Vec<(Verdict, Verdict)> {
    let mut theirs = their_verdicts(texts);
    assert!(!theirs.is_empty(), "PlantUML gave no verdict");
    while let Some(crashing) = texts.get(theirs.len()) {
        println!("PlantUML crashes on:\n{}", crashing.as_ref());
        theirs.push(Err(0));
        theirs.extend(their_verdicts(&texts[theirs.len()..]));
    }
    texts.iter().map(|text| coarse(verdict(text.as_ref()))).zip(theirs).collect()
}

/// Damages `count` of `texts`, and gives the shares of them with a false and with a missed error.
pub(super) fn disagreement_on_damage(texts: &[&str], count: usize) -> (f64, f64) {
    let mut random = fastrand::Rng::with_seed(3);
    // PlantUML crashes on a damaged condition, and a comment or backslash could hide `@enduml` from it.
    let texts: Vec<_> =
        texts.iter().filter(|text| !text.contains("!while") && !text.contains("!if")).collect();
    let is_separable =
        |text: &String| !text.contains("\\\n") && !text.contains("\\\r") && !text.contains("/'");
    let variants: Vec<_> = texts
        .iter()
        .cycle()
        .map(|text| damaged(text, &mut random))
        .filter(is_separable)
        .take(count)
        .collect();
    let (mut wrong, mut missed, mut rejected, mut same_line) = (0, 0, 0, 0);
    for (text, (ours, theirs)) in variants.iter().zip(verdicts(&variants)) {
        if let (Err(line), Ok(_)) = (&ours, &theirs) {
            println!("false error: {}", text.lines().nth(*line).unwrap());
            wrong += 1;
        }
        missed += usize::from(ours.is_ok() && theirs.is_err());
        rejected += usize::from(theirs.is_err());
        same_line += usize::from(theirs.is_err() && ours == theirs);
    }
    println!(
        "{count} variants, {wrong} false errors; of {rejected} rejected, {missed} missed and {same_line} on the same line"
    );
    (f64::from(wrong) / count as f64, missed as f64 / count as f64)
}

/// Checks that formatting does not change the picture of any of `texts`.
pub(super) fn check_pictures(texts: &[&str]) {
    let (before, after): (Vec<_>, Vec<_>) = texts
        .iter()
        .map(|&text| (text.to_owned(), format(text, FileKind::PlantUml)))
        .filter(|(before, after)| before != after)
        .unzip();
    let output = plantuml(
        &["-tsvg", "-nometadata", "-pipe", "-pipedelimitor", "@next"],
        &[&before[..], &after[..]].concat(),
    );
    let pictures: Vec<_> =
        output.trim_end().split_terminator("@next").map(without_generated_names).collect();
    assert_eq!(pictures.len(), 2 * before.len());
    let changed: Vec<_> = (0..before.len())
        .filter(|&at| pictures[at] != pictures[before.len() + at])
        .map(|at| &before[at])
        .collect();
    println!("{} of {} diagrams were reformatted", before.len(), texts.len());
    assert!(changed.is_empty(), "{} pictures changed: {changed:#?}", changed.len());
}

/// Gradients and shadows are named after a hash of the source.
fn without_generated_names(svg: &str) -> String {
    let names = svg.split("url(#").skip(1).filter_map(|rest| rest.split(')').next());
    names.fold(svg.trim().to_owned(), |svg, name| svg.replace(name, ""))
}

#[test]
fn plantuml_agrees_on_kinds_and_error_lines() {
    let texts: Vec<_> = diagrams(ACCEPTED).chain(diagrams(REJECTED)).collect();
    for (text, (ours, theirs)) in texts.iter().zip(verdicts(&texts)) {
        assert_eq!(ours, theirs, "{text}");
    }
}

#[test]
fn plantuml_mostly_agrees_on_damaged_diagrams() {
    let (wrong, missed) = disagreement_on_damage(&diagrams(ACCEPTED).collect::<Vec<_>>(), 1500);
    assert!(wrong < 0.01 && missed < 0.08, "{wrong} {missed}");
}

#[test]
fn plantuml_draws_the_same_picture_after_formatting() {
    // The page about PlantUML's version shows the memory in use.
    check_pictures(
        &diagrams(ACCEPTED).filter(|text| !text.contains("version")).collect::<Vec<_>>(),
    );
}
