use oclave_coverage::Criteria;
use oclave_ide::{
    Kind, Verdicts, completions, find_items, folds, hints, hover, lenses, links, outline,
    references, signature_help, test_outcomes, tokens,
};
use oclave_model::{Location, TextRange, TextSize};

use crate::marked::{ATM, ATM_SUITE, ELEVATOR, Marked, marked, with};

fn whole(project: &Marked) -> TextRange {
    TextRange::up_to(TextSize::of(project.file.text(&project.db)))
}

/// The lines that have hints, as an editor draws them.
fn hinted(project: &Marked, verdicts: &Verdicts) -> Vec<String> {
    let mut text = project.file.text(&project.db).to_owned();
    let all = hints(&project.db, (project.file, whole(project)), Criteria::default(), verdicts);
    all.iter()
        .rev()
        .for_each(|hint| text.insert_str(hint.offset.into(), &format!("‹{}›", hint.label)));
    text.lines().filter(|line| line.contains('‹')).map(String::from).collect()
}

#[test]
fn hints_show_assumptions_and_open_branches() {
    let classes = marked("@startuml\nclass A\nA --> B\nA \"0..1\" -- \"owner\" C\n@enduml\n");
    let expected = ["A‹\"* a\"› --> ‹\"1 b\"›B", "A \"0..1‹a›\" -- \"‹*›owner\" C"];
    assert_eq!(hinted(&classes, &Verdicts::new()), expected);
    assert_eq!(
        hinted(&marked(&format!("{ATM}{ATM_SUITE}")), &Verdicts::new()),
        ["alt b > amount‹uncovered›"]
    );
    let dead = marked(&with(ATM, "alt b > amount", "alt b < 0"));
    assert_eq!(hinted(&dead, &dead.verdicts()), ["alt b < 0‹infeasible›", "else‹uncovered›"]);
}

#[test]
fn a_count_that_rests_on_an_old_verdict_says_so() {
    let dead = marked(&with(ATM, "alt b > amount", "alt b < 0"));
    let mut verdicts = dead.verdicts();
    let headline =
        |it: &Verdicts| lenses(&dead.db, dead.file, Criteria::default(), it).remove(0).title;
    let fresh = headline(&verdicts);
    verdicts.values_mut().for_each(|verdict| _ = verdict.expire());
    assert_eq!(headline(&verdicts), format!("{fresh} (stale)"));
}

#[test]
fn the_outline_folds_and_tokens_follow_the_text() {
    let project = marked(ATM);
    let Marked { ref db, file, .. } = project;
    let text = file.text(db);
    let names =
        |items: &[oclave_ide::Item]| items.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(outline(db, file)), ["bank", "withdraw"]);
    assert_eq!(
        names(&outline(db, file)[0].children[1].children),
        ["balance", "getBalance", "update"]
    );
    assert_eq!(names(&outline(db, file)[1].children), ["Customer", "atm", "a"]);
    let found = find_items(db, &[file], "gbal");
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| (&*it.item.name, it.container))),
        [("getBalance", Some("Account"))]
    );
    let first_words =
        folds(db, file).into_iter().map(|fold| text[fold].split_whitespace().next().unwrap());
    assert_eq!(
        first_words.collect::<Vec<_>>().join(" "),
        "@startuml class class note note note @startuml alt else"
    );
    let line =
        TextRange::at(TextSize::new(text.find("atm -> a : update").unwrap() as u32), 28.into());
    let kinds: Vec<_> =
        tokens(db, file, line).into_iter().map(|(range, kind)| (&text[range], kind)).collect();
    let local = |name| (name, Kind::Variable);
    assert_eq!(
        kinds,
        [
            local("atm"),
            local("a"),
            ("update", Kind::Operation),
            local("b"),
            ("amount", Kind::Parameter)
        ]
    );
}

#[test]
fn includes_and_imports_are_links_where_their_files_exist() {
    let project = marked(
        "@startuml\n'@import a.puml\n!include b.iuml!part\n!include <C4/C4>\n!include gone.puml\n@enduml\n=== a.puml\n\n=== b.iuml\n",
    );
    let shown = links(&project.db, project.file)
        .into_iter()
        .map(|link| project.show(Location { file: project.file, range: link.range }));
    assert_eq!(shown.collect::<Vec<_>>(), ["'@import «a.puml»", "!include «b.iuml»!part"]);
}

#[test]
fn a_test_has_its_verdict_and_its_path() {
    let project = marked(&format!("{ATM}{ATM_SUITE}¦"));
    let titles = lenses(&project.db, project.file, Criteria::default(), &Verdicts::new());
    assert_eq!(
        Vec::from_iter(titles.iter().map(|lens| &lens.title)),
        ["Run (passes)", "Show path"]
    );
    let model = oclave_ide::model_file(&project.db, project.file).unwrap();
    let path = test_outcomes(&project.db, model, Criteria::default())[0].path(&project.db);
    let lines: Vec<_> =
        path.iter().map(|(place, _)| project.show(*place).replace(['«', '»'], "")).collect();
    let expected = [
        "Customer -> atm : withdraw(amount)",
        "atm -> a : b := getBalance()",
        "a --> atm",
        "else",
        "atm --> Customer : false",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn every_request_answers_inside_the_text_wherever_a_line_is_cut() {
    let mut random = fastrand::Rng::with_seed(7);
    for source in [ATM, ELEVATOR].map(|it| it.replace("amount", "金額").replace("Idle", "Idlé"))
    {
        let cuts: Vec<_> = source.char_indices().map(|(index, _)| index).collect();
        for _ in 0..60 {
            let (before, after) = source.split_at(cuts[random.usize(..cuts.len())]);
            let mut project = marked(&format!("{before}¦{}", &after[after.find('\n').unwrap()..]));
            let (files, at, all) =
                (project.files(), (project.file, project.offset), whole(&project));
            let mut ranges = vec![completions(&mut project.db, &files, at).0];
            ranges.extend(hover(&mut project.db, at.0, at.1).map(|it| it.range));
            signature_help(&mut project.db, at.0, at.1);
            ranges.extend(references(&project.db, &files, at).iter().map(|(place, _)| place.range));
            ranges.extend(tokens(&project.db, at.0, all).iter().map(|(range, _)| range));
            ranges.extend(folds(&project.db, at.0));
            assert!(ranges.iter().all(|&range| all.contains_range(range)), "{before}");
        }
    }
}
