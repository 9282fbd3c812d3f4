//! What a file declares, as a tree.

use itertools::Itertools;
use oclave_coverage::suite::suite;
use oclave_model::{
    Db, Diagram, Location, SourceFile, TextRange, TextSize, diagrams, file_range, parsed,
};
use oclave_syntax::diagram::structure::{Entity, EntityKind, MemberKind};
use oclave_syntax::diagram::{Body, Text};
use oclave_syntax::ocl::{Subject, parse_document};

use crate::Kind;
use crate::text::line_at;
use crate::trees::{extent, participant_names, state_names};

/// More would only be scrolled past, and the editor asks again as the query grows.
const MOST_MATCHES: usize = 200;

pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// All of it.
    pub range: TextRange,
    pub name_range: TextRange,
    pub children: Vec<Item>,
}

impl Item {
    fn new(name: &str, kind: Kind, name_range: TextRange, range: TextRange) -> Self {
        Self {
            name: name.into(),
            kind,
            range: range.cover(name_range),
            name_range,
            children: Vec::new(),
        }
    }
}

#[salsa::tracked(no_eq, returns(deref))]
pub fn outline(db: &dyn Db, file: SourceFile) -> Vec<Item> {
    if file.has_extension(db, "suite") {
        let tests = suite(db, file).entries.iter();
        tests.map(|it| Item::new(&it.name, Kind::Test, it.name_range, it.range)).collect()
    } else if file.has_extension(db, "ocl") {
        contexts(file.text(db))
    } else {
        diagrams(db, file).iter().map(|&diagram| diagram_item(db, diagram)).collect()
    }
}

fn contexts(text: &str) -> Vec<Item> {
    let contexts = parse_document(text, TextSize::new(0)).tree.contexts;
    let items = contexts.iter().filter_map(|context| {
        let header = context.header.as_ref()?;
        let (start, name) = (line_at(text, header.class.range().start()), header.class.range());
        let (kind, name) = match &header.subject {
            Subject::Operation { name: own, .. } => (Kind::Operation, name.cover(own.range)),
            Subject::Property { name: own, .. } => (Kind::Property, name.cover(own.range)),
            _ => (Kind::Class, name),
        };
        let range = context.clauses.last().map_or(start, |last| start.cover(last.range));
        Some(Item::new(&text[name], kind, name, range))
    });
    items.collect()
}

fn diagram_item<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> Item {
    let item = |name: &Text, kind, range| {
        let [name_range, range] = [name.range, range].map(|it| file_range(db, diagram, it));
        Item::new(&name.text, kind, name_range, range)
    };
    let firsts = |names: Vec<&Text>, kind| {
        names.into_iter().unique_by(|it| &it.text).map(|it| item(it, kind, it.range)).collect()
    };
    let entity = |entity: &Entity| {
        let members = entity.members.iter().filter_map(|member| {
            let kind = match member.kind {
                MemberKind::Text => return None,
                MemberKind::Operation => Kind::Operation,
                MemberKind::Attribute if entity.kind == EntityKind::Enum => Kind::Literal,
                MemberKind::Attribute => Kind::Property,
            };
            Some(item(&member.name, kind, member.range))
        });
        let is_instance = matches!(entity.kind, EntityKind::Object | EntityKind::Actor);
        let kind = if is_instance { Kind::Variable } else { Kind::Class };
        let children = members.filter(|member| !member.name.trim().is_empty()).collect();
        Item { children, ..item(&entity.name, kind, entity.range) }
    };
    let mut children: Vec<Item> = match &parsed(db, diagram).tree.body {
        Body::Class(it) | Body::UseCase(it) => it.entities.iter().map(entity).collect(),
        Body::Sequence(sequence) => firsts(participant_names(sequence), Kind::Variable),
        Body::State(machine) => firsts(state_names(machine), Kind::State),
        Body::Activity(_) | Body::Other(_) => Vec::new(),
    };
    // Editors refuse an outline that has a blank name.
    children.retain(|child| !child.name.trim().is_empty());
    let heading = line_at(diagram.file(db).text(db), diagram.offset(db));
    Item { children, ..Item::new(diagram.name(db), Kind::Diagram, heading, extent(db, diagram)) }
}

pub struct Match<'db> {
    pub item: &'db Item,
    pub container: Option<&'db str>,
    pub location: Location,
}

/// The items whose names have the query's letters in order, shortest first.
pub fn find_items<'db>(db: &'db dyn Db, files: &[SourceFile], query: &str) -> Vec<Match<'db>> {
    let fits = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|it| it == wanted))
    };
    let mut matches = Vec::new();
    for &file in files {
        let mut pending = outline(db, file).iter().rev().map(|item| (item, None)).collect_vec();
        while let Some((item, container)) = pending.pop() {
            pending
                .extend(item.children.iter().rev().map(|child| (child, Some(item.name.as_str()))));
            let location = Location { file, range: item.name_range };
            matches.extend(fits(&item.name).then_some(Match { item, container, location }));
        }
    }
    matches.sort_by_key(|found| found.item.name.len());
    matches.truncate(MOST_MATCHES);
    matches
}
