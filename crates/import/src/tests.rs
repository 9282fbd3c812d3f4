use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::import;

const CLUB: &str = "model Club -- a comment
enum Rank { novice, master };
dataType Fee operations Fee(cents : Integer) pre: cents >= 0 end
abstract class Named attributes name : String end
class Player < Named
attributes
  rank : Rank init = #novice
  nickname : String
  scores : Sequence(Integer)
  fee : Fee derive = Fee(scores->size * 2)
operations
  best() : Integer = scores->max()
  promote(by : Player) begin if true then self.rank := #master end end
    pre known: by.nickname.isDefined /* why */ and by.name <>
      'x'
end
class Team < Named end
associationclass Contract between Player[*] role players Team[0..1] attributes years : Integer end
composition Juniors between Team[0..1] role senior Team[0..2,4] role juniors ordered end
association Match between Team[*] role home Team[*] role away Player[*] role referee end
constraints
context a, b : Team inv distinct: a <> b implies a.name <> b.name
context Player inv: scores <> oclEmpty(Sequence(Integer))
  inv odd: age > 0
";

const EXPECTED: &str = r#"@startuml Club
enum Rank {
  novice
  master
}
class Fee <<dataType>> {
  cents : Integer
}
abstract class Named {
  name : String
}
class Player {
  rank : Rank
  nickname : String [0..1]
  {field} scores : Sequence(Integer)
  /fee : Fee
  best() : Integer {query}
  promote(by : Player)
}
class Team
class Contract {
  years : Integer
}
class Match

Named <|-- Player
Named <|-- Team
Player "* players" -- "0..1 team" Team
(Player, Team) .. Contract
Team "0..1 senior" *-- "0..4 juniors {ordered}" Team : Juniors
Team "1 home" -- "* match_home" Match
Team "1 away" -- "* match_away" Match
Player "1 referee" -- "* match_referee" Match
"#;

#[test]
fn a_model() {
    let imported = import(CLUB, &[]).unwrap();
    assert_eq!(imported.errors, [""; 0]);
    assert!(imported.text.starts_with(EXPECTED), "{}", imported.text);
    for clause in [
        "context Fee\n    inv: cents >= 0",
        "derive: Fee{cents = (scores->size * 2)}",
        "pre known: (not by.nickname.oclIsUndefined()) and by.name <> 'x'",
        "context a : Team\n    inv distinct: Team.allInstances()->forAll(b |",
        "inv: scores <> Sequence(Integer){}",
        "--   inv odd: age > 0",
    ] {
        assert!(imported.text.contains(clause), "{clause} is not in {}", imported.text);
    }
    assert_eq!(imported.notes.iter().map(|note| note.line).collect_vec(), [13, 19, 20, 24]);
    assert!(imported.notes[3].message.ends_with("there is no variable or property `age` here"));
    let saved = format!("\u{feff}{}", CLUB.replace('\n', "\r\n"));
    assert_eq!(import(&saved, &[]).unwrap(), imported);
}

#[test]
fn scripts_give_their_final_state() {
    let first = "open club.use\n!create ann, bob : Player\n!set ann.name := 'Ann'\n!t := new Team('reds'); t.name := 'Reds'
        !new Team\n!insert (t, Team1) into Juniors\n!insert (ann, t) into Contract\n!create c : Contract between (bob, t)";
    let second = "!openter ann promote(bob)\n\\\n!set self.scores :=\n Sequence{1, by.name->size()}\n.\n!opexit\n?ann
        !destroy bob\n!delete (t, Team1) from Juniors\n!insert (Team1, t) into Juniors\n!ann.promote(ann)\nread more.cmd";
    let imported = import(CLUB, &[first, second]).unwrap();
    assert_eq!(imported.errors, [""; 0]);
    let expected = r#"@startuml snapshot
object "ann : Player" as ann {
  rank = Rank::novice
  nickname = null
  scores = Sequence{1, 0}
  name = 'Ann'
}
object "reds : Team" as reds {
  name = 'Reds'
}
object "Team1 : Team" as Team1 {
  name = null
}
object "Contract1 : Contract" as Contract1 {
  years = null
}
"#;
    assert!(
        imported.text.contains(expected) && imported.text.contains("years : Integer [0..1]"),
        "{}",
        imported.text
    );
    let links =
        imported.text.split(expected).last().unwrap().lines().filter(|line| line.contains("--"));
    assert_eq!(
        links.sorted().collect_vec(),
        [
            r#"Contract1 "contract" -- "players" ann"#,
            r#"Contract1 "contract" -- "team" reds"#,
            r#"reds "juniors" -- "senior" Team1"#
        ]
    );
    let skipped = imported.notes.iter().filter_map(|note| Some((note.script?, note.line)));
    assert_eq!(skipped.collect_vec(), [(1, 11), (1, 12)]);
}

#[test]
fn qualifiers_carry_over_and_a_change_of_precedence_is_named() {
    let model = "model M class Node end
        association Tree between Node[0..1] role parent qualifier (key : String) Node[0..1] role child end
        constraints context Node inv: (self->closure(n | n.parent))->excludes(child['a']) or true xor false";
    let imported = import(model, &[]).unwrap();
    assert_eq!(imported.errors, [""; 0]);
    assert!(imported.text.contains(r#"Node [key : String] "0..1 parent" -- "0..1 child" Node"#));
    assert!(matches!(&imported.notes[..], [note] if note.message.contains("`xor`")));
}

#[test]
fn other_text_is_refused_with_its_line() {
    let refusal = |text| import(text, &[]).map(drop).map_err(|note| (note.line, note.message));
    assert_eq!(
        refusal("model M\nclass A\nattributes x :\n1"),
        Err((4, "expected a name, found `1`".into()))
    );
    assert_eq!(refusal(""), Err((1, "expected `model` before the end".into())));
    for end in (0..CLUB.len()).step_by(7) {
        assert!(
            import(&CLUB[..end], &[]).err().is_none_or(|note| note.message.starts_with("expected"))
        );
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted();
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap()).into()
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_models_import_and_check() {
    let root =
        PathBuf::from(std::env::var_os("OCLAVE_CORPUS").expect("OCLAVE_CORPUS names the corpus"));
    let (mut sound, mut whole) = (0, 0);
    for path in files(&root.join("use"))
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "use"))
    {
        let script = ["cmd", "soil"]
            .map(|it| path.with_extension(it))
            .into_iter()
            .find(|it| it.exists())
            .map(|it| read(&it));
        let name = path.file_name().unwrap().display();
        let imported = match import(&read(path), script.as_deref().as_slice()) {
            Ok(imported) => imported,
            Err(note) => {
                println!("{name}:{}: refused: {}", note.line, note.message);
                continue;
            }
        };
        let lost = imported.notes.iter().filter(|note| note.message.contains("as a comment"));
        imported.errors.iter().for_each(|error| println!("{name}: error: {error}"));
        imported.notes.iter().for_each(|note| println!("{name}:{}: {}", note.line, note.message));
        sound += usize::from(imported.errors.is_empty());
        whole += usize::from(imported.errors.is_empty() && lost.count() == 0);
    }
    println!("{sound} models check, {whole} of them with all their OCL");
    assert!(whole >= 80);
}
