//! Renaming. Each rename is tried out first, and refused if the model would mean anything else.

use oclave_coverage::suite::suite_file;
use oclave_model::{
    Database, Db, Edit, Location, SourceFile, TextRange, TextSize, Unit, diagrams, locate_exactly,
    parsed, visible_files,
};
use oclave_syntax::diagram::Body;
use oclave_syntax::ocl::quote_name;
use oclave_syntax::suite::quote_title;

use super::search::{Identity, Sort};
use super::unchanged::{Fingerprint, Wordings, unread_use};
use super::{Extent, Found, identify, mention_at, search};
use crate::text::{is_identifier, lower_first, upper_first};
use crate::{Change, model_file};

/// The range and the present name, or why it cannot be renamed.
pub fn prepare_rename(
    db: &dyn Db,
    file: SourceFile,
    offset: TextSize,
) -> Result<(TextRange, String), String> {
    subject(db, file, offset).map(|(range, identity)| (range, identity.name.into()))
}

fn subject(
    db: &dyn Db,
    file: SourceFile,
    offset: TextSize,
) -> Result<(TextRange, Identity), String> {
    let nothing = || String::from("there is no name here that the model declares");
    let (unit, mention, range) = mention_at(db, file, offset).ok_or_else(nothing)?;
    let identity = identify(db, unit, &mention.meaning).ok_or_else(nothing)?;
    if identity.declaration.range.is_empty() {
        return Err("this diagram is named after its file; name it after `@startuml` first".into());
    }
    Ok((range, identity))
}

/// `files` are all those of the project. The database is left as it was.
pub fn rename(
    db: &mut Database,
    files: &[SourceFile],
    (file, offset): (SourceFile, TextSize),
    new: &str,
) -> Result<Change, String> {
    let (_, start) = subject(db, file, offset)?;
    check_name(db, &start, new)?;
    let mut change = edits(db, files, &start, new)?;
    let is_edited = |file: &SourceFile| change.files.iter().any(|(edited, _)| edited == file);
    let is_affected = |&file: &SourceFile| {
        let seen = model_file(db, file).map_or(&[][..], |model| visible_files(db, model));
        let may_include = || file.text(db).contains("!include");
        is_edited(&file) || seen.iter().any(is_edited) || may_include()
    };
    let affected: Vec<_> = files.iter().copied().filter(is_affected).collect();
    affected.iter().try_for_each(|&file| unread_use(db, file, &start.name).map_or(Ok(()), Err))?;

    let has_suite = |&file: &SourceFile| !suite_file(db, file).text(db).is_empty();
    let tested: Vec<_> = affected.iter().copied().filter(has_suite).collect();
    let wordings =
        |db: &Database| tested.iter().map(|&it| Wordings::of(db, it)).collect::<Vec<_>>();
    let (before, old_words) = (Fingerprint::of(db, &affected), wordings(db));
    if !tested.is_empty() {
        let new_words = change.try_out(db, wordings);
        for (old, new) in old_words.iter().zip(&new_words) {
            old.reword(db, new, &mut change);
        }
    }
    match before.difference(&change.try_out(db, |db| Fingerprint::of(db, &affected))) {
        Some(harm) => Err(format!("`{}` cannot become `{new}`: {harm}", start.name)),
        None => Ok(change),
    }
}

fn check_name(db: &dyn Db, start: &Identity, new: &str) -> Result<(), String> {
    // Where the old name needed quotes, they are there already.
    let is_free_text = start.sort == Sort::Diagram || !is_identifier(&start.name);
    let is_valid = match is_free_text {
        true => !new.is_empty() && new.trim() == new && !new.contains(['"', '\n', '\r']),
        false => is_identifier(new) && quote_name(new) == new,
    };
    if !is_valid {
        return Err(format!("`{new}` is not a name: use letters, digits and `_`, and no keyword"));
    }
    let mut siblings = diagrams(db, start.declaration.file).iter();
    if start.sort == Sort::Diagram && start.name != new && siblings.any(|it| it.name(db) == new) {
        return Err(format!("the file already has a diagram `{new}`"));
    }
    Ok(())
}

fn edits(db: &dyn Db, files: &[SourceFile], start: &Identity, new: &str) -> Result<Change, String> {
    let all = search(db, files, start, Extent::Namesakes);
    let renames_class = all.iter().any(|found| found.identity.sort == Sort::Class);
    let old = start.name.as_str();
    let spellings = [
        (old.to_owned(), new.to_owned()),
        (lower_first(old), lower_first(new)),
        (upper_first(old), if renames_class { upper_first(new) } else { new.to_owned() }),
    ];
    let mut change = Change::default();
    for found @ Found { unit, mention, identity } in &all {
        let is_in_suite = unit.file(db).has_extension(db, "suite");
        let place = locate_exactly(db, *unit, mention.range).filter(|it| files.contains(&it.file));
        let place = place.ok_or_else(|| {
            format!(
                "a macro, or a file outside the project, writes `{old}`; rename it there by hand"
            )
        })?;
        match identity.sort {
            // A suite has a state's words, which are changed with the rest of its wording.
            Sort::State if is_in_suite => {}
            Sort::Diagram if is_in_suite => change.replace(place, quote_title(new)),
            Sort::ImpliedRole if mention.is_declaration && renames_class => {}
            Sort::ImpliedRole if mention.is_declaration => {
                let edit = write_role(db, found, new).ok_or_else(|| {
                    format!("`{old}` is named after its class; rename the class instead")
                })?;
                change.add(place.file, edit);
            }
            _ => {
                let written = &place.file.text(db)[place.range];
                let spelt =
                    spellings.iter().find_map(|(old, new)| Some((written.rfind(old)?, old, new)));
                let (at, old, new) =
                    spelt.ok_or_else(|| format!("it is also spelt `{written}`"))?;
                let start = place.range.start() + TextSize::of(&written[..at]);
                let range = TextRange::at(start, TextSize::of(old));
                change.replace(Location { range, ..place }, new);
            }
        }
    }
    Ok(change)
}

/// Puts a role into the text at its association's end.
fn write_role(db: &dyn Db, found: &Found<'_>, role: &str) -> Option<Edit> {
    let Unit::Diagram(diagram) = found.unit else { return None };
    let Body::Class(structure) = &parsed(db, diagram).tree.body else { return None };
    let mut ends = structure.relations.iter().flat_map(|it| [(&it.left, true), (&it.right, false)]);
    let (end, is_left) = ends.find(|(end, _)| end.name.range == found.mention.range)?;
    let (at, text) = match &end.quoted {
        Some(quoted) => (quoted.range.end(), format!(" {role}")),
        None if is_left => (end.name.range.end(), format!(" \"{role}\"")),
        None => (end.name.range.start(), format!("\"{role}\" ")),
    };
    Some(Edit { range: locate_exactly(db, diagram, TextRange::empty(at))?.range, text })
}
